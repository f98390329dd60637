package lnetlab.scenario;

import java.util.List;
import lnetlab.core.time.Time;
import lnetlab.host.Fixes;
import lnetlab.host.Software;
import lnetlab.io.Field;
import lnetlab.io.Names;
import lnetlab.lnd.Build;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.Fix;
import lnetlab.lnd.Release;
import lnetlab.lnd.Tunables;

/** Reads {@code driver}: the release that a node boots into, its fixes and its settings. */
public final class SoftwareReader {
  private static final int MAX_CREDITS = 32_768;

  private SoftwareReader() {}

  /** {@code 2.16} is {@code 2.16.0}. */
  public static Release parseRelease(String text) {
    return Names.parse(
        Drivers.releases(),
        "release",
        text.strip().matches("\\d+\\.\\d+") ? text.strip() + ".0" : text);
  }

  public static Fix parseFix(String text) {
    return Names.parse(Fixes.all(), "fix", text);
  }

  /** Reads {@code driver} fields from the outermost to the innermost, which has the last word. */
  static Software read(List<Field> layers) {
    Release release = Release.DEFAULT;
    for (Field layer : layers) {
      release =
          (layer.isMapping() ? layer.get("release") : layer)
              .parse(SoftwareReader::parseRelease)
              .orElse(release);
    }
    Software software = new Software(Build.of(release), Tunables.UNSET, 150 * Time.SECOND);
    for (Field layer : layers) {
      software = layer.isMapping() ? tuned(software, layer) : software;
    }
    return software;
  }

  private static Software tuned(Software outer, Field field) {
    field.allowing(
        "release", "with", "without", "timeout", "credits", "peer_credits", "response_timeout");
    Build build = outer.build();
    List<Fix> added = fixes(field.get("with"));
    for (Fix fix : added) {
      build = build.with(fix);
    }
    for (Fix fix : fixes(field.get("without"))) {
      if (added.contains(fix)) {
        field.get("without").problem(fix + " is also under 'with'; keep one");
      }
      build = build.without(fix);
    }
    Tunables tunables = outer.tunables();
    long timeout = field.get("timeout").positiveDuration(tunables.timeoutSeconds() * Time.SECOND);
    if (timeout % Time.SECOND != 0) {
      field
          .get("timeout")
          .problem("the driver counts it in whole seconds; use 1s or more, with no fraction");
    }
    return new Software(
        build,
        new Tunables(
            (int) (timeout / Time.SECOND),
            field.get("credits").whole(1, MAX_CREDITS, tunables.credits()),
            field.get("peer_credits").whole(1, MAX_CREDITS, tunables.peerCredits())),
        field.get("response_timeout").positiveDuration(outer.responseTimeout()));
  }

  private static List<Fix> fixes(Field field) {
    return field.items().stream()
        .flatMap(item -> item.parse(SoftwareReader::parseFix).stream())
        .toList();
  }
}
