package lnetlab.scenario.fault;

import lnetlab.core.time.Time;
import lnetlab.scenario.spec.Key;
import lnetlab.scenario.spec.Scalar;
import lnetlab.scenario.spec.When;
import lnetlab.scenario.yaml.Place;
import org.jspecify.annotations.Nullable;

/** When a fault is active. Every kind has these keys. */
public record Timing(
    @Nullable When at,
    @Nullable When until,
    @Key(as = Scalar.POSITIVE_DURATION, help = "Repeats the span from 'at' to 'until'.")
        @Nullable Long every,
    @Nullable When stop) {
  public static final Timing ALWAYS = new Timing(null, null, null, null);

  public static Timing from(When at) {
    return new Timing(at, null, null, null);
  }

  public static Timing between(@Nullable When at, When until) {
    return new Timing(at, until, null, null);
  }

  void check(Place place) {
    long start = When.fixed(at, 0);
    long end = When.fixed(until, Time.NEVER);
    if (start != Time.NEVER && end <= start) {
      place.get("until").problem("it must be later than 'at', which is " + Time.format(start));
    } else if (every != null && !place.has("until", until)) {
      place.get("every").problem("it repeats the span from 'at' to 'until'; add 'until'");
    } else if (every != null && start != Time.NEVER && end != Time.NEVER && end - start >= every) {
      place
          .get("every")
          .problem(
              "it must be longer than the span that it repeats, which is "
                  + Time.format(end - start));
    }
  }
}
