package lnetlab.lnet;

import lnetlab.kernel.Buffer;
import lnetlab.packet.OpId;

/** Makes the buffer behind a standing entry, which stands for as many buffers as are needed. */
public interface BufferSource {
  Buffer bufferFor(Header header, OpId op);
}
