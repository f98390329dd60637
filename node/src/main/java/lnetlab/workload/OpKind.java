package lnetlab.workload;

/** What an operation does: an LNet transfer, or a block of file I/O that is made of several. */
public enum OpKind {
  GET,
  PUT,
  WRITE,
  READ;

  public boolean isFileIo() {
    return this == WRITE || this == READ;
  }
}
