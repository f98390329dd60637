package lnetlab.kernel;

/** LNet's view of who is to blame for a status. */
public enum Health {
  OK(0),
  LOCAL_INTERRUPT(1),
  LOCAL_DROPPED(2),
  LOCAL_ABORTED(3),
  LOCAL_NO_ROUTE(4),
  LOCAL_ERROR(5),
  LOCAL_TIMEOUT(6),
  REMOTE_ERROR(7),
  REMOTE_DROPPED(8),
  REMOTE_TIMEOUT(9),
  NETWORK_TIMEOUT(10);

  private final int number;

  Health(int number) {
    this.number = number;
  }

  /** The number that Lustre's logs print. */
  public int number() {
    return number;
  }
}
