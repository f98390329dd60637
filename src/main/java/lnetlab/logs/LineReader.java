package lnetlab.logs;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import lnetlab.io.BadInput;
import org.apache.commons.io.input.XmlStreamReader;
import org.jspecify.annotations.Nullable;

/** Splits a log into lines, whatever its compression, byte order mark and line ends. */
public final class LineReader {
  /** Lustre cuts a message at one page, so anything far longer is not a text log. */
  public static final int MAX_LINE = 65_536;

  private static final int GZIP_MAGIC = 0x1F8B;
  private static final char BYTE_ORDER_MARK = 0xFEFF;

  private final String file;
  private final Reader reader;
  private final char[] buffer = new char[1 << 16];
  private final StringBuilder line = new StringBuilder();
  private int position;
  private int limit;
  private boolean afterReturn;
  private long number;

  public LineReader(String file, InputStream raw) throws IOException {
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
  public long number() {
    return number;
  }

  /** The next line without the space around it, or null at the end. */
  public @Nullable String next() throws IOException {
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
                    + " log; turn a binary dump into one with 'lctl debug_file DUMP LOG'",
                file,
                number + 1,
                MAX_LINE));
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
    return limit > 0;
  }

  /** Pasting from a web page brings in tabs and no-break spaces. */
  private String finish() {
    number++;
    return line.toString()
        .replace(BYTE_ORDER_MARK, ' ')
        .replace('\u00A0', ' ')
        .replace('\t', ' ')
        .strip();
  }
}
