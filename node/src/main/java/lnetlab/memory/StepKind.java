package lnetlab.memory;

/** What one step of a thread or a CPU does. A scenario's {@code order} names steps by these. */
public enum StepKind {
  MAP,
  WRITE,
  READ,
  LOCK,
  UNLOCK,
  REGISTER,
  FORK,
  START,
  WAIT,
  EXIT,
  PUT,
  GET,
  /** A write fault copies the page. */
  COPY,
  /** The kernel clears page table entries. */
  CLEAR,
  /** It points the entry at the copy. */
  REMAP,
  /** It makes the entry writable, on the frame that it has. */
  UNPROTECT,
  /** It asks the other CPUs to flush. */
  SHOOTDOWN,
  /** One CPU drops its TLB entries. */
  FLUSH,
  UNMAP,
  DEREGISTER,
  PROTECT,
  MIGRATE,
  DISCARD,
  EXEC,
  /** A fault brings in a page that was discarded. */
  POPULATE
}
