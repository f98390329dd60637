package lnetlab.files;

import lnetlab.hash.Hasher;
import lnetlab.history.Fact;
import lnetlab.packet.OpId;

/** The steps of file I/O. {@code owner} is the write whose data a block holds, or none. */
public sealed interface FileFact extends Fact {
  /** A server wrote a block for {@code op}. The store answers to that request number. */
  record BlockStored(OpId op, int file, int block, OpId owner, int request) implements FileFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(op).add(file, block).add(owner).add(request);
    }
  }

  /** A server asked the store for a block. */
  record BlockRequested(OpId op, int file, int block, int request) implements FileFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(op).add(file, block).add(request);
    }
  }

  /** A server got a block from the store for a read. */
  record BlockLoaded(OpId op, OpId owner) implements FileFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(op).add(owner);
    }
  }

  /** A client handed a block to its reader. */
  record BlockRead(OpId op, OpId owner) implements FileFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(op).add(owner);
    }
  }

  /** A client unlinked its buffers and sent the request again, with new match bits. */
  record Resent(OpId op, int server, boolean badChecksum) implements FileFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(op).add(server).add(badChecksum);
    }
  }
}
