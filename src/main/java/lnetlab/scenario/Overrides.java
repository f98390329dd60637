package lnetlab.scenario;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import lnetlab.io.BadInput;
import lnetlab.release.Fix;
import lnetlab.release.Release;
import lnetlab.release.TicketFixes;
import lnetlab.scenario.fault.Rewrite;
import lnetlab.scenario.spec.DriverSpec;
import lnetlab.scenario.yaml.Document;
import org.jspecify.annotations.Nullable;

/**
 * Changes to a scenario from outside its file. All but the seed switch {@code expect} off.
 *
 * @param release replaces the release, and only that, on every node
 * @param assignments each is {@code PATH=VALUE}
 */
public record Overrides(
    @Nullable Release release,
    List<Fix> with,
    List<Fix> without,
    @Nullable Long seed,
    List<String> assignments) {
  public static final Overrides NONE = new Overrides(null, List.of(), List.of(), null, List.of());

  public Overrides {
    with = TicketFixes.speltOut(with);
    without = TicketFixes.speltOut(without);
  }

  public static Overrides release(Release release) {
    return new Overrides(release, List.of(), List.of(), null, List.of());
  }

  public static Overrides seed(long seed) {
    return new Overrides(null, List.of(), List.of(), seed, List.of());
  }

  public static Overrides assigning(String assignment) {
    return new Overrides(null, List.of(), List.of(), null, List.of(assignment));
  }

  public static Overrides adding(List<Fix> fixes) {
    return new Overrides(null, fixes, List.of(), null, List.of());
  }

  public static Overrides removing(List<Fix> fixes) {
    return new Overrides(null, List.of(), fixes, null, List.of());
  }

  /** All but the seed, as the words of a command line. */
  public List<String> asOptions() {
    List<String> words = new ArrayList<>();
    if (release != null) {
      words.addAll(List.of("--driver", release.toString()));
    }
    with.forEach(fix -> words.addAll(List.of("--with", fix.toString())));
    without.forEach(fix -> words.addAll(List.of("--without", fix.toString())));
    assignments.forEach(each -> words.addAll(List.of("--set", each)));
    return words;
  }

  /** Makes the assignments, which may name any part of a file, and so come before it has types. */
  Document assignIn(Document original) {
    Document document = original;
    for (String assignment : assignments) {
      document =
          (assignment.contains("driver.") ? document.edit(Overrides::spellOutDrivers) : document)
              .set(assignment);
    }
    return document;
  }

  /** Turns each {@code driver: RELEASE} into a mapping, so that a path can lead into it. */
  private static void spellOutDrivers(Object value) {
    if (value instanceof Map<?, ?> map) {
      Document.asMap(map)
          .computeIfPresent(
              "driver",
              (key, driver) -> driver instanceof String ? Document.map("release", driver) : driver);
      map.values().forEach(Overrides::spellOutDrivers);
    } else if (value instanceof List<?> list) {
      list.forEach(Overrides::spellOutDrivers);
    }
  }

  /** Makes the other changes. */
  ScenarioFile applyTo(ScenarioFile file) {
    for (Fix fix : with) {
      if (without.contains(fix)) {
        throw new BadInput("--with and --without both name " + fix + "; keep one");
      }
    }
    boolean changesDriver = release != null || !with.isEmpty() || !without.isEmpty();
    return file.edit(
        draft -> {
          draft.seed = seed == null ? draft.seed : seed;
          draft.expect = changesDriver || !assignments.isEmpty() ? null : draft.expect;
          if (changesDriver) {
            draft.driver = change(requireNonNullElse(draft.driver, DriverSpec.of(null, null)));
            draft.nodes.replaceAll(
                (name, node) ->
                    node.driver() == null ? node : node.withDriver(change(node.driver())));
            draft.faults.replaceAll(fault -> fault.rewritten(Rewrite.ofDrivers(this::change)));
          }
        });
  }

  private DriverSpec change(DriverSpec driver) {
    return new DriverSpec(
        release == null ? driver.release() : release,
        switched(driver.with(), with),
        switched(driver.without(), without),
        driver.settings());
  }

  private List<Fix> switched(List<Fix> own, List<Fix> added) {
    return Stream.concat(
            own.stream().filter(fix -> !with.contains(fix) && !without.contains(fix)),
            added.stream().distinct())
        .toList();
  }
}
