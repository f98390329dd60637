package lnetlab.scenario.yaml;

import java.util.List;
import java.util.Map;

/**
 * Where a file came from.
 *
 * @param places the file and line of each value, by its path, such as {@code faults.0.node}
 */
public record Origin(String name, Map<String, String> places, UserKeys userKeys) {
  /** Something that was made in code, and so has no lines. */
  public static Origin named(String name) {
    return new Origin(name, Map.of(), UserKeys.NONE);
  }

  public Origin with(UserKeys keys) {
    return new Origin(name, places, keys);
  }

  /** The top of the file, with no problems so far. */
  public Place top() {
    return Place.topOf(this, List.of());
  }

  /** The file and line of a value, or of the nearest one around it. */
  String placeOf(String path) {
    String place = places.get(path);
    if (place != null || path.isEmpty()) {
      return place == null ? name : place;
    }
    return placeOf(parentOf(path));
  }

  static String join(String path, String step) {
    return path.isEmpty() ? step : path + "." + step;
  }

  static String parentOf(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('.')));
  }
}
