package lnetlab.kernel;

import lnetlab.hash.Hashable;
import lnetlab.packet.OpId;

/** Names some memory that a transfer reads or writes. Only the layer that made it knows more. */
public interface Buffer extends Hashable {
  /** The operation that the memory was set aside for. */
  OpId op();

  int size();
}
