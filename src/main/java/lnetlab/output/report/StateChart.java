package lnetlab.output.report;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import lnetlab.io.Units;
import lnetlab.output.ClientStates;
import lnetlab.result.Result;

/** Each troubled import as a bar from the run's beginning to its end, coloured by its state. */
public record StateChart(String end, List<Bar> bars, int leftOut) {
  private static final int MOST_BARS = 24;

  /** One import. */
  public record Bar(String label, List<Piece> pieces) {}

  /** Its place and its width are in percent. An eviction has no length, and is drawn as a mark. */
  public record Piece(String state, Tone tone, String title, String left, String width) {}

  static StateChart of(Result result) {
    BigDecimal end = result.totals().virtualSeconds().max(BigDecimal.ONE);
    List<Result.ImportHistory> troubled = ClientStates.troubled(result);
    return new StateChart(
        Units.formatTime(end.round(new MathContext(4))),
        troubled.stream()
            .limit(MOST_BARS)
            .map(
                own ->
                    new Bar(
                        own.client() + " to " + own.server(),
                        ClientStates.stretchesOf(own).stream()
                            .map(each -> pieceOf(each, end))
                            .toList()))
            .toList(),
        Math.max(0, troubled.size() - MOST_BARS));
  }

  private static Piece pieceOf(ClientStates.Stretch stretch, BigDecimal end) {
    BigDecimal until = requireNonNullElse(stretch.until(), end);
    Tone tone =
        switch (stretch.state()) {
          case "FULL" -> Tone.GOOD;
          case "IDLE", Result.ImportChange.CLOSED -> Tone.PLAIN;
          case "EVICTED" -> Tone.WRONG;
          default -> Tone.FAULT;
        };
    return new Piece(
        stretch.state(),
        tone,
        stretch.state()
            + " from "
            + Units.formatTime(stretch.from())
            + " to "
            + Units.formatTime(until),
        percent(stretch.from(), end),
        percent(until.subtract(stretch.from()), end));
  }

  private static String percent(BigDecimal part, BigDecimal whole) {
    return part.movePointRight(2).divide(whole, 2, RoundingMode.HALF_UP).toPlainString();
  }
}
