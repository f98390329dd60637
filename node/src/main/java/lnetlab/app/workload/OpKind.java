package lnetlab.app.workload;

/** What an operation does: an LNet transfer, or a block of file I/O that is made of several. */
public enum OpKind {
  GET,
  PUT,
  WRITE,
  READ,
  /** Waits until a file's buffered writes are on disk. */
  FSYNC,
  /** Asks for the NIDs of the target, as {@code lnetctl ping} does. */
  PING;

  public boolean isFileIo() {
    return this == WRITE || this == READ || this == FSYNC;
  }
}
