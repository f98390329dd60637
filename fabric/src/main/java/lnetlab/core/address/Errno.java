package lnetlab.core.address;

import java.util.stream.Stream;

/** The Linux error numbers that a transfer can end with. A status is 0 or one of these, negated. */
public enum Errno {
  EPERM(1),
  ENOENT(2),
  EINTR(4),
  EIO(5),
  EAGAIN(11),
  ENOMEM(12),
  EACCES(13),
  EFAULT(14),
  EBUSY(16),
  EEXIST(17),
  ENODEV(19),
  EINVAL(22),
  ENOSPC(28),
  EPIPE(32),
  ENOMSG(42),
  ENODATA(61),
  ENOLINK(67),
  ECOMM(70),
  EPROTO(71),
  EBADMSG(74),
  EOVERFLOW(75),
  EMSGSIZE(90),
  ENETDOWN(100),
  ENETUNREACH(101),
  ECONNABORTED(103),
  ECONNRESET(104),
  ENOBUFS(105),
  ENOTCONN(107),
  ESHUTDOWN(108),
  ETIMEDOUT(110),
  ECONNREFUSED(111),
  EHOSTDOWN(112),
  EHOSTUNREACH(113),
  EALREADY(114),
  ESTALE(116),
  EREMOTEIO(121),
  ECANCELED(125);

  private final int number;

  Errno(int number) {
    this.number = number;
  }

  public int status() {
    return -number;
  }

  /** A status's name, or else its number. */
  public static String nameOf(int status) {
    return Stream.of(values())
        .filter(errno -> errno.status() == status)
        .map(Errno::name)
        .findFirst()
        .orElse(Integer.toString(status));
  }

  /** A status with its name where it has one, such as {@code -61 (ENODATA)}. */
  public static String describe(int status) {
    String name = nameOf(status);
    return name.startsWith("E") ? status + " (" + name + ")" : name;
  }
}
