package lnetlab.lnet;

import lnetlab.core.address.OpId;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.BufferOwner;
import lnetlab.lnd.Envelope;

/** Makes the buffer behind a standing entry, which stands for as many buffers as are needed. */
public interface BufferSource extends BufferOwner {
  Buffer bufferFor(Envelope envelope, OpId op);
}
