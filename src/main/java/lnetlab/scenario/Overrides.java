package lnetlab.scenario;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import lnetlab.io.BadInput;
import lnetlab.io.Document;
import lnetlab.lnd.Fix;
import lnetlab.lnd.Release;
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

  public static Overrides release(Release release) {
    return new Overrides(release, List.of(), List.of(), null, List.of());
  }

  public static Overrides adding(List<Fix> fixes) {
    return new Overrides(null, fixes, List.of(), null, List.of());
  }

  public Document applyTo(Document original) {
    for (Fix fix : with) {
      if (without.contains(fix)) {
        throw new BadInput("--with and --without both name " + fix + "; keep one");
      }
    }
    Document document = original;
    for (String assignment : assignments) {
      document =
          (assignment.contains("driver.") ? document.edit(Overrides::drivers) : document)
              .set(assignment);
    }
    boolean changesDriver = release != null || !with.isEmpty() || !without.isEmpty();
    return document.edit(
        root -> {
          if (seed != null) {
            root.put("seed", seed);
          }
          if (changesDriver) {
            drivers(root).forEach(this::change);
          }
          if (changesDriver || !assignments.isEmpty()) {
            root.remove("expect");
          }
        });
  }

  /** Every {@code driver} in the tree, turned into its long form. */
  private static List<Map<String, Object>> drivers(Map<String, Object> root) {
    root.putIfAbsent("driver", Document.map());
    List<Object> holders = new ArrayList<>(List.of(root));
    if (root.get("nodes") instanceof Map<?, ?> nodes) {
      holders.addAll(nodes.values());
    }
    if (root.containsKey("faults")) {
      holders.addAll(Document.listAt(root, "faults"));
    }
    List<Map<String, Object>> drivers = new ArrayList<>();
    for (Object holder : holders) {
      if (holder instanceof Map
          && Document.asMap(holder)
                  .computeIfPresent(
                      "driver",
                      (key, driver) ->
                          driver instanceof String ? Document.map("release", driver) : driver)
              instanceof Map<?, ?> driver) {
        drivers.add(Document.asMap(driver));
      }
    }
    return drivers;
  }

  private void change(Map<String, Object> driver) {
    if (release != null) {
      driver.put("release", release);
    }
    with.forEach(fix -> move(fix, driver, "without", "with"));
    without.forEach(fix -> move(fix, driver, "with", "without"));
  }

  private static void move(Fix fix, Map<String, Object> driver, String from, String to) {
    for (String key : List.of(from, to)) {
      Document.listAt(driver, key)
          .removeIf(name -> name.toString().replace('_', '-').equalsIgnoreCase(fix.toString()));
    }
    Document.listAt(driver, to).add(fix);
    driver.remove(from, List.of());
  }
}
