package lnetlab.io;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import java.util.List;
import java.util.regex.Pattern;

/** Tables for spreadsheets, in which text stays text. */
public final class Csv {
  /** A spreadsheet takes what begins like this for a formula, unless it is a plain number. */
  private static final Pattern FORMULA = Pattern.compile("(?s)(?!-?\\d+(\\.\\d+)?$)\\s*[=+@-].*");

  private Csv() {}

  public static String of(List<List<String>> rows) {
    try {
      return new CsvMapper()
          .writeValueAsString(
              rows.stream().map(row -> row.stream().map(Csv::asText).toList()).toList());
    } catch (JsonProcessingException impossible) {
      throw new AssertionError(impossible);
    }
  }

  private static String asText(String cell) {
    return FORMULA.matcher(cell).matches() ? "'" + cell : cell;
  }
}
