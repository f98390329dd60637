package lnetlab.kfilnd;

/** An event for a transaction. */
public record Job(Transaction transaction, TnEvent event, int status, Phase phase) {
  /** Where the handling starts. */
  public enum Phase {
    FRESH,
    /** The event has been seen, and had to let a hello go first. */
    AFTER_HELLO
  }

  static Job of(Transaction transaction, TnEvent event, int status) {
    return new Job(transaction, event, status, Phase.FRESH);
  }
}
