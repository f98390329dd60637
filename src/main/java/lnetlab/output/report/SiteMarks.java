package lnetlab.output.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import lnetlab.check.Duplicates;
import lnetlab.core.history.Fact;
import lnetlab.explain.story.Changes;
import lnetlab.explain.story.LnetWords;
import lnetlab.explain.story.Story;
import lnetlab.lnet.LnetFact;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/** The notes that the sequence of a site has beside its lanes, of what LNet did. */
final class SiteMarks {
  private static final int MOST_NOTES = 150;
  private static final int MOST_CHANGES = 16;

  private final Focus focus;
  private final LnetWords words;
  private final Changes changes;
  private final Duplicates duplicates = new Duplicates();

  /** With nodes in place of lanes. */
  private final List<Timeline.Mark> notes = new ArrayList<>();

  SiteMarks(Scenario scenario, Focus focus) {
    this.focus = focus;
    words = new LnetWords(scenario);
    changes = new Changes(scenario, focus.cast());
  }

  void add(long time, int node, Fact fact) {
    boolean duplicate = duplicates.add(fact);
    if (fact instanceof LnetFact.Change change) {
      changes.add(time, node, change, notes.size());
    } else if (fact instanceof LnetFact.Delivered delivered
        && duplicate
        && focus.shows(delivered.op())) {
      note(time, node, words.ofArrival(delivered, true), Tone.FAULT);
    } else if (fact instanceof LnetFact own && !(fact instanceof LnetFact.Dispatched)) {
      // The arrows show the paths.
      note(time, node, words.ofMessage(own, focus::shows), Tone.PLAIN);
    }
  }

  private void note(long time, int node, @Nullable String text, Tone tone) {
    if (text != null && notes.size() < MOST_NOTES) {
      notes.add(new Timeline.Mark(Timeline.NO_TN, node, time, text, tone));
    }
  }

  /** The nodes on which something was noted of an operation. */
  IntStream nodes() {
    return notes.stream().mapToInt(Timeline.Mark::lane);
  }

  /** The notes and the changes of these nodes. */
  List<Timeline.Mark> among(Set<Integer> nodes) {
    List<Timeline.Mark> all = new ArrayList<>(notes);
    for (Changes.Placed change : changes.among(nodes, MOST_CHANGES)) {
      Story.Line line = change.line();
      all.add(
          change.position() + all.size() - notes.size(),
          new Timeline.Mark(Timeline.NO_TN, line.node(), line.time(), line.text(), Tone.FAULT));
    }
    return all;
  }
}
