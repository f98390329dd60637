package lnetlab.core.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.PriorityQueue;
import lnetlab.core.state.Dice;
import org.junit.jupiter.api.Test;

class AgendaTest {
  private record Nothing() implements Action {}

  @Test
  void eventsComeInOrderHoweverTheyAreAdded() {
    Dice dice = new Dice(1);
    Agenda agenda = new Agenda();
    PriorityQueue<Event> reference = new PriorityQueue<>();
    long now = 0;
    for (int order = 0; order < 50_000; order++) {
      long time = now + (dice.chance(0.4) ? 0 : dice.below(dice.chance(0.9) ? 4 : 1000));
      long rank = Event.orderOf(dice.below(5), 0, order);
      Event event =
          dice.chance(0.5)
              ? Event.onPort(dice.below(9), time, rank, new Nothing())
              : Event.onNode(dice.below(9), time, rank, Hold.NONE, new Nothing());
      agenda.add(event, NamedTimes.EMPTY);
      reference.add(event);
      if (dice.chance(0.01)) {
        agenda.restore(agenda.contents());
      }
      if (dice.chance(0.002)) {
        agenda.removeIf(doomed -> doomed.lane() == 3);
        reference.removeIf(doomed -> doomed.lane() == 3);
        assertThat(agenda.contents().due())
            .containsExactlyElementsOf(reference.stream().sorted().toList());
      }
      while (!reference.isEmpty() && dice.chance(0.49)) {
        now = agenda.nextTime();
        assertThat(agenda.take())
            .isEqualTo(reference.remove())
            .extracting(Event::time)
            .isEqualTo(now);
      }
    }
  }

  @Test
  void aParkedEventComesAtItsMomentButNeverEarly() {
    Agenda agenda = new Agenda();
    agenda.add(Event.onNode(0, 10, 1, Hold.until(0), new Nothing()), NamedTimes.EMPTY);
    agenda.add(Event.onNode(0, 30, 2, Hold.until(0), new Nothing()), NamedTimes.EMPTY);
    assertThat(agenda.nextTime()).isEqualTo(Time.NEVER);
    agenda.unpark(NamedTimes.EMPTY.with(0, 20));
    assertThat(List.of(agenda.take().time(), agenda.take().time())).containsExactly(20L, 30L);
  }
}
