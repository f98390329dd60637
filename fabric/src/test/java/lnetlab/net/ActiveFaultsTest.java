package lnetlab.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import lnetlab.core.address.OpId;
import lnetlab.core.address.OpSelector;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Span;
import org.junit.jupiter.api.Test;

class ActiveFaultsTest {
  private static final int FAULTS = 40;
  private static final List<OpSelector> SELECTORS =
      List.of(
          OpSelector.ANY,
          new OpSelector(0, 1, 0),
          new OpSelector(0, 1, 2),
          new OpSelector(1, 2, 0),
          new OpSelector(1, 2, 1));

  private record Timed(int number, Span span, OpSelector op) implements Selective {}

  @Test
  void theIndexFindsWhatAskingEachFaultFinds() {
    Random random = new Random(1);
    NamedTimes times = NamedTimes.of(random.longs(3L * FAULTS, 0, 200).toArray());
    List<Timed> faults =
        IntStream.range(0, FAULTS)
            .mapToObj(
                number ->
                    new Timed(
                        number,
                        new Span(
                            3 * number, 3 * number + 1, 20 * random.nextInt(3), 3 * number + 2),
                        SELECTORS.get(number % SELECTORS.size())))
            .toList();
    ActiveFaults<Timed> index = new IndexedFaults<>(faults, times);
    ActiveFaults<Timed> scan = new ActiveFaults.Few<>(faults);
    int found = 0;
    for (long now = 0; now < 200; now++) {
      for (OpId op : List.of(OpId.NONE, new OpId(0, 2), new OpId(2, 1), new OpId(3, 1))) {
        List<Timed> expected = scan.selecting(op, now, times);
        assertThat(index.selecting(op, now, times)).isEqualTo(expected);
        found += expected.size();
      }
    }
    assertThat(found).isGreaterThan(FAULTS);
  }
}
