package lnetlab.logs.incident;

import java.util.List;

/**
 * Why some lines prove nothing, and what would.
 *
 * @param rivals the causes that all give them
 * @param check the one command or log that decides, as a sentence
 */
public record Doubt(String rivals, String check, List<Suspect> suspects) {
  public static Doubt of(String rivals, String check, Suspect... suspects) {
    return new Doubt(rivals, check, List.of(suspects));
  }

  String describe() {
    return "The same lines come from " + rivals + ". To decide, " + check + ".";
  }
}
