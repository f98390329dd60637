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
  /** It clears the page table entry. */
  CLEAR,
  /** It points the entry at the copy. */
  REMAP,
  /** It makes the entry writable, on the frame that it has. */
  UNPROTECT,
  /** It asks the other CPUs to flush. */
  SHOOTDOWN,
  /** One CPU drops its TLB entry. */
  FLUSH;

  /** Whether a thread's script can hold it. */
  public boolean isInstruction() {
    return compareTo(GET) <= 0;
  }
}
