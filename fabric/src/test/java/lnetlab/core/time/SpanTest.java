package lnetlab.core.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SpanTest {
  @Test
  void nextChangeFindsExactlyTheEdgesOfARepeatingSpan() {
    Span span = new Span(0, 1, 10, 2);
    NamedTimes namedTimes = NamedTimes.of(3, 7, 25);
    List<Long> edges = new ArrayList<>();
    for (long time = span.nextChange(-1, namedTimes);
        time != Time.NEVER;
        time = span.nextChange(time, namedTimes)) {
      edges.add(time);
    }
    assertThat(edges).containsExactly(3L, 7L, 13L, 17L, 23L, 25L);
    assertThat(
            LongStream.range(0, 60)
                .filter(
                    time -> span.activeAt(time, namedTimes) != span.activeAt(time - 1, namedTimes)))
        .containsExactlyElementsOf(edges);
  }
}
