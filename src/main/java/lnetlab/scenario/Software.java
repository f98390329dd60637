package lnetlab.scenario;

import java.util.List;
import lnetlab.input.Field;
import lnetlab.input.Names;
import lnetlab.kfilnd.Driver;
import lnetlab.kfilnd.Fix;
import lnetlab.kfilnd.Release;
import lnetlab.lnet.LnetSettings;
import lnetlab.time.Time;

/** The driver and the LNet settings that a node boots with. */
public record Software(Driver driver, LnetSettings lnet) {
  private static final int MAX_CREDITS = 32_768;

  /** {@code 2.16} is {@code 2.16.0}. */
  public static Release parseRelease(String text) {
    return Names.parse(
        Release.class, "release", text.strip().matches("\\d+\\.\\d+") ? text.strip() + ".0" : text);
  }

  /** Reads {@code driver} fields from the outermost to the innermost, which has the last word. */
  static Software read(List<Field> layers) {
    Release release = Release.NEWEST;
    for (Field layer : layers) {
      release =
          (layer.isMapping() ? layer.get("release") : layer)
              .parse(Software::parseRelease)
              .orElse(release);
    }
    Software software =
        new Software(
            Driver.of(release), new LnetSettings(release.defaultCredits(), 16, 150 * Time.SECOND));
    for (Field layer : layers) {
      software = layer.isMapping() ? software.tunedBy(layer) : software;
    }
    return software;
  }

  private Software tunedBy(Field field) {
    field.allowing(
        "release", "with", "without", "timeout", "credits", "peer_credits", "response_timeout");
    Driver tuned = driver;
    List<Fix> added = fixes(field.get("with"));
    for (Fix fix : added) {
      tuned = tuned.with(fix);
    }
    for (Fix fix : fixes(field.get("without"))) {
      if (added.contains(fix)) {
        field.get("without").problem(fix + " is also under 'with'; keep one");
      }
      tuned = tuned.without(fix);
    }
    long timeout = field.get("timeout").positiveDuration(driver.timeoutSeconds() * Time.SECOND);
    if (timeout % Time.SECOND != 0) {
      field
          .get("timeout")
          .problem("the driver counts it in whole seconds; use 1s or more, with no fraction");
    }
    return new Software(
        tuned.withTimeout((int) (timeout / Time.SECOND)),
        new LnetSettings(
            field.get("credits").whole(1, MAX_CREDITS, lnet.credits()),
            field.get("peer_credits").whole(1, MAX_CREDITS, lnet.peerCredits()),
            field.get("response_timeout").positiveDuration(lnet.responseTimeout())));
  }

  private static List<Fix> fixes(Field field) {
    return field.items().stream().flatMap(item -> item.choice(Fix.class, "fix").stream()).toList();
  }
}
