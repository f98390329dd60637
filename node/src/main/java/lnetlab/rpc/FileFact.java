package lnetlab.rpc;

import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.state.Id;

/** The steps of file I/O. {@code owner} is the write whose data a block holds, or none. */
public sealed interface FileFact extends Fact {
  /**
   * A server committed a block that holds the data of {@code owner}. It is not vouched for if its
   * checksum failed.
   */
  @Id("block-stored")
  record BlockStored(OpId op, int file, int block, OpId owner, boolean vouched)
      implements FileFact {}

  /** A server asked the store for a block. */
  @Id("block-requested")
  record BlockRequested(OpId op, int file, int block, int request) implements FileFact {}

  /** A server got a block from the store for a read. */
  @Id("block-loaded")
  record BlockLoaded(OpId op, OpId owner) implements FileFact {}

  /** A client handed a block to its reader. */
  @Id("block-read")
  record BlockRead(OpId op, OpId owner) implements FileFact {}

  /** What a server got for a write was not what its client had summed. */
  @Id("checksum-failed")
  record ChecksumFailed(
      int target, OpId op, Nid from, int file, int block, int size, long clientSum, long serverSum)
      implements FileFact {}

  /** A client unlinked its buffers and sent the request again, with new match bits. */
  @Id("resent")
  record Resent(OpId op, int server, boolean badChecksum) implements FileFact {}
}
