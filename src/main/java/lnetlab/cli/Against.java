package lnetlab.cli;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import lnetlab.io.BadInput;
import lnetlab.io.Names;
import lnetlab.release.Fix;
import lnetlab.release.Release;
import lnetlab.release.TicketFixes;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.spec.Terms;

/** The words of {@code --against}: a release, {@code +FIX} or {@code -FIX} each. */
record Against(List<String> words) {
  /** Throws {@link BadInput} if they do not describe one baseline. */
  Overrides change() {
    Release release = null;
    List<Fix> with = new ArrayList<>();
    List<Fix> without = new ArrayList<>();
    for (String word : words.stream().map(String::strip).toList()) {
      try {
        if (word.startsWith("+") || word.startsWith("-")) {
          (word.startsWith("+") ? with : without)
              .addAll(TicketFixes.speltOut(List.of(Terms.fix(word.substring(1)))));
        } else if (!word.matches("\\d.*")) {
          throw new IllegalArgumentException(
              Names.quote(word)
                  + " is neither a release nor a fix with a sign; use RELEASE, +FIX or -FIX");
        } else if (release == null) {
          release = Terms.release(word);
        } else {
          throw new IllegalArgumentException("it names two releases; keep one");
        }
      } catch (IllegalArgumentException bad) {
        throw new BadInput("--against: " + bad.getMessage());
      }
    }
    if (!Collections.disjoint(with, without)) {
      throw new BadInput("--against: it both adds a fix and takes it away; keep one");
    }
    return new Overrides(release, with, without, null, List.of());
  }

  /** The scenario as a search takes it. With no words, there is no baseline. */
  Scenario applyTo(Scenario scenario) {
    return words.isEmpty() ? scenario : scenario.against(change());
  }
}
