package lnetlab.lnd;

/** One of Lustre's fault injection points. Each driver has an enum of its own. */
public interface FailPoint {
  /** The value of {@code fail_loc} that arms it. */
  int code();

  /** Its name in the source, without the prefix. */
  String name();

  /** What comes before that name in the source, such as {@code CFS_KFI_}. */
  String prefix();

  /** Whether it stands for a NIC that is busy or failing, so that chaos uses it. */
  boolean isRoutine();
}
