package lnetlab.logs.diagnosis;

import java.util.Collections;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lnetlab.logs.LogMessage;
import lnetlab.release.Release;
import org.jspecify.annotations.Nullable;

/** Tells from its lines which release wrote a log. */
final class LoggedRelease {
  private static final Pattern BUILD =
      Pattern.compile("Build Version: v?(2\\.\\d{1,2}\\.\\d{1,2})");

  private @Nullable Release stated;
  private boolean looksOld;

  void take(LogMessage message) {
    if (stated == null && message.text().contains("Build Version")) {
      stated =
          BUILD
              .matcher(message.text())
              .results()
              .map(found -> Release.of(found.group(1)))
              .findFirst()
              .orElse(null);
    }
    // Later releases have this line only under net debugging.
    looksOld |=
        message.level() == LogMessage.Level.ERROR
            && message.text().contains(") recovery failed with");
  }

  /** The modelled release that is nearest to it, if the lines show it. */
  @Nullable Release nearest() {
    Release shown = stated;
    if (shown == null) {
      return looksOld ? Release.V2_15_8 : null;
    }
    return shown
        .lastKnown()
        .orElseGet(
            () ->
                shown.compareTo(Release.TAGS.get(0)) < 0
                    ? Release.V2_15_8
                    : Collections.max(Release.TAGS));
  }

  Stream<String> warnings() {
    return stated == null || stated.equals(nearest())
        ? Stream.empty()
        : Stream.of(
            "the logs are from "
                + stated
                + ", which is not modelled, so a scenario gets "
                + nearest());
  }
}
