package lnetlab.output;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/**
 * A run as it was asked for.
 *
 * @param warning what to say of an {@code expect} that was switched off
 * @param repeat a sentence with the seed, and the command that repeats the run
 */
public record Invocation(Scenario scenario, @Nullable String warning, String repeat) {
  private static final Pattern PLAIN_WORD = Pattern.compile("[\\w@%+:,./-][\\w@%+=:,./-]*");

  public static String repeating(String file, Overrides overrides, long seed, boolean expecting) {
    List<String> words =
        new ArrayList<>(List.of("lnetlab", "run", file.startsWith("-") ? "./" + file : file));
    words.addAll(List.of("--engine", "sim", "--seed", Long.toString(seed)));
    words.addAll(overrides.asOptions());
    words.addAll(expecting ? List.of("--expect") : List.of());
    return "Seed "
        + seed
        + ". Repeat it with:\n"
        + words.stream().map(Invocation::forShell).collect(Collectors.joining(" "))
        + "\n";
  }

  private static String forShell(String word) {
    return PLAIN_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
