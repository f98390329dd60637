package lnetlab.kernel;

import lnetlab.net.Content;

/** A user of LNet. It holds the data of its buffers, and hears when a transfer is done with one. */
public interface BufferOwner {
  Content read(Buffer buffer);

  void write(Buffer buffer, Content content);

  /** A PUT or GET that this node began has ended. */
  void ended(Buffer buffer, int status, Health health);

  /** A PUT or GET from another node is done with a buffer that it matched. */
  default void served(Buffer buffer, int status) {}
}
