package lnetlab.kernel;

import lnetlab.core.address.OpId;

/** Names some memory that a transfer reads or writes. Only the layer that made it knows more. */
public interface Buffer {
  /** The operation that the memory was set aside for. */
  OpId op();

  int size();
}
