package lnetlab.logs;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.CharBuffer;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import lnetlab.io.BadInput;
import lnetlab.io.Pasted;
import org.apache.commons.io.input.XmlStreamReader;
import org.jspecify.annotations.Nullable;

/** Splits a log into lines, whatever its compression, byte order mark and line ends. */
final class LineReader {
  /** Lustre cuts a message at one page, so anything far longer is not a text log. */
  private static final int MAX_LINE = 65_536;

  static final String DUMP_ADVICE = "turn a binary dump into one with 'lctl debug_file DUMP LOG'";

  /** A dump begins with a record's length and flags. A crash leaves its zeros further on. */
  private static final Pattern BINARY = Pattern.compile("\\x00?[^\\x00]{1,8}\\x00");

  private static final int GZIP_MAGIC = 0x1F8B;
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final String file;
  private final Reader reader;
  private final char[] buffer = new char[1 << 16];
  private final StringBuilder line = new StringBuilder();
  private int position;
  private int limit;
  private boolean afterReturn;
  private long number;

  /** What has come so far of an entry of {@code -o json-pretty}. */
  private @Nullable StringBuilder entry;

  LineReader(String file, InputStream raw) throws IOException {
    this.file = file;
    InputStream in = new BufferedInputStream(raw);
    if (firstTwoBytes(in) == GZIP_MAGIC) {
      in = new BufferedInputStream(new GZIPInputStream(in, buffer.length));
    }
    // It honours any byte order mark, and lets a stray byte from a serial console pass.
    reader = XmlStreamReader.builder().setInputStream(in).setLenient(true).get();
  }

  private static int firstTwoBytes(InputStream in) throws IOException {
    in.mark(2);
    int both = in.read() << 8 | in.read();
    in.reset();
    return both;
  }

  /** The number of the line that was last read. */
  long number() {
    return number;
  }

  /**
   * The next line, or null at the end. An entry of {@code journalctl -o json} comes as syslog has
   * it.
   */
  @Nullable String next() throws IOException {
    String text = nextRaw();
    if (text != null && text.strip().equals("{")) {
      entry = new StringBuilder("{");
      return "";
    } else if (text != null
        && entry != null
        && entry.length() < MAX_LINE
        && JournalEntry.continues(text)) {
      entry.append(text);
      if (!text.strip().startsWith("}")) {
        return "";
      }
      text = entry.toString();
    }
    entry = null;
    return text == null ? null : JournalEntry.asSyslog(text);
  }

  private @Nullable String nextRaw() throws IOException {
    line.setLength(0);
    while (position < limit || fill()) {
      if (afterReturn && buffer[position] == '\n') {
        position++;
      }
      afterReturn = false;
      int start = position;
      while (position < limit && buffer[position] != '\n' && buffer[position] != '\r') {
        position++;
      }
      line.append(buffer, start, position - start);
      if (line.length() > MAX_LINE) {
        throw new BadInput(
            String.format(
                Locale.ROOT,
                "%s:%d: the line is longer than the limit of %,d characters, so this is not a text"
                    + " log; %s",
                file,
                number + 1,
                MAX_LINE,
                DUMP_ADVICE));
      }
      if (position < limit) {
        afterReturn = buffer[position++] == '\r';
        return finish();
      }
    }
    return line.isEmpty() ? null : finish();
  }

  private boolean fill() throws IOException {
    position = 0;
    limit = reader.read(buffer);
    if (number == 0
        && line.isEmpty()
        && limit > 0
        && BINARY.matcher(CharBuffer.wrap(buffer, 0, limit)).lookingAt()) {
      throw new BadInput(file + ": this is not a text log; " + DUMP_ADVICE);
    }
    return limit > 0;
  }

  /** A web page brings in tabs and no-break spaces, and a crash zeros. */
  private String finish() {
    number++;
    String text =
        line.toString()
            .replace(BYTE_ORDER_MARK, "")
            .replace("\0", "")
            .replace('\u00A0', ' ')
            .replace('\t', ' ');
    return Pasted.plain(text);
  }
}
