package lnetlab.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Pattern;
import lnetlab.io.Json;

/** An entry of {@code journalctl -o json}. */
final class JournalEntry {
  private static final Pattern FIELD_OR_END = Pattern.compile("\\s*+(?:\"\\w++\" ?:|[}\\]\\d])");
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private JournalEntry() {}

  static boolean continues(String line) {
    return FIELD_OR_END.matcher(line).lookingAt();
  }

  /** Any other line stays as it is. */
  static String asSyslog(String line) {
    int start = line.indexOf('{');
    if (start < 0 || line.startsWith("#") || !line.contains("\"MESSAGE\"")) {
      return line;
    }
    try {
      JsonNode entry = Json.MAPPER.readTree(line.substring(start));
      JsonNode message = entry.path("MESSAGE");
      // The journal gives what is not plain text as an array of bytes.
      String text =
          message.isArray()
              ? new String(Json.MAPPER.treeToValue(message, byte[].class), UTF_8)
              : message.asText();
      long micros = entry.path("__REALTIME_TIMESTAMP").asLong();
      return (micros <= 0 ? "" : STAMP.format(Instant.EPOCH.plus(micros, ChronoUnit.MICROS)) + " ")
          + (entry.has("_HOSTNAME") ? entry.get("_HOSTNAME").asText() + " " : "")
          + entry.path("SYSLOG_IDENTIFIER").asText("kernel")
          + ": "
          + text.replaceAll("\\p{Cntrl}", " ");
    } catch (JacksonException cutShort) {
      return line.replaceFirst("\"\\s*([,}].*)?$", "");
    }
  }
}
