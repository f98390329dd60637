package lnetlab.rpc;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import lnetlab.core.time.Time;
import lnetlab.release.Release;

/**
 * The value of each {@link FileParameter} on a node, and the times that follow from them, in
 * seconds.
 */
public record FileSettings(List<Integer> values) {
  /** The least and the first back-off between connects, and its step. */
  static final int SWITCH_STEP = 5;

  public static FileSettings of(Release release, List<FileParameter.Setting> given) {
    return new FileSettings(
            Stream.of(FileParameter.values()).map(each -> each.defaultIn(release)).toList())
        .with(given);
  }

  public FileSettings with(List<FileParameter.Setting> given) {
    List<Integer> changed = new ArrayList<>(values);
    given.forEach(each -> changed.set(each.parameter().ordinal(), each.value()));
    return new FileSettings(List.copyOf(changed));
  }

  public int get(FileParameter parameter) {
    int value = values.get(parameter.ordinal());
    if (value == 0 && parameter == FileParameter.RECOVERY_TIME_SOFT) {
      return 3 * get(FileParameter.TIMEOUT);
    }
    return value == 0 && parameter == FileParameter.RECOVERY_TIME_HARD
        ? 9 * get(FileParameter.TIMEOUT)
        : value;
  }

  public boolean isOn(FileParameter parameter) {
    return get(parameter) != 0;
  }

  long span(FileParameter parameter) {
    return get(parameter) * Time.SECOND;
  }

  int pingInterval() {
    return Math.max(1, get(FileParameter.TIMEOUT) / 4);
  }

  int connectTimeout() {
    return Math.max(SWITCH_STEP, get(FileParameter.TIMEOUT) / 20);
  }

  int longestBackOff() {
    return Math.max(SWITCH_STEP, Math.min(50, get(FileParameter.TIMEOUT)));
  }

  /** An estimate as it is used. */
  int bounded(int seconds) {
    return Math.max(get(FileParameter.AT_MIN), Math.min(get(FileParameter.AT_MAX), seconds));
  }

  /** The time that a request is given, where its service is thought to take this long. */
  int timeoutFor(int estimate) {
    int service = bounded(estimate);
    return service + service / 4 + 5;
  }

  /** An eviction timer that covers this long, with some slack. */
  int allowanceFor(int seconds) {
    return Math.max(seconds + seconds / 16, get(FileParameter.LDLM_ENQUEUE_MIN));
  }
}
