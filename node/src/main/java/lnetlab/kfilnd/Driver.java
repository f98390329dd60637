package lnetlab.kfilnd;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.hash.Constant;

/**
 * One build of the driver.
 *
 * @param fixBits the fixes that it has, one bit each
 * @param timeoutSeconds the transaction timeout
 */
public record Driver(Release release, long fixBits, int timeoutSeconds) implements Constant {
  public static Driver of(Release release) {
    return new Driver(
        release,
        release.fixes().stream().mapToLong(Fix::bit).sum(),
        release.defaultTimeoutSeconds());
  }

  public boolean has(Fix fix) {
    return (fixBits & fix.bit()) != 0;
  }

  public Driver with(Fix fix) {
    return new Driver(release, fixBits | fix.bit(), timeoutSeconds);
  }

  public Driver without(Fix fix) {
    return new Driver(release, fixBits & ~fix.bit(), timeoutSeconds);
  }

  public Driver withTimeout(int seconds) {
    return new Driver(release, fixBits, seconds);
  }

  public int protocolVersion() {
    return has(Fix.SESSION_KEY_IN_REQUEST) ? 2 : 1;
  }

  /** The release and how this build differs from it, as in {@code 2.15.60 +purge-peer}. */
  @Override
  public String toString() {
    Driver stock = of(release);
    return release
        + Stream.of(Fix.values())
            .filter(fix -> has(fix) != stock.has(fix))
            .map(fix -> (has(fix) ? " +" : " -") + fix)
            .collect(Collectors.joining());
  }
}
