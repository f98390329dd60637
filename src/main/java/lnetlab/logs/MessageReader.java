package lnetlab.logs;

import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives the messages of one file, in the order in which they stand there. */
public final class MessageReader {
  /** What to tell someone whose file is not text. */
  public static final String DUMP_ADVICE = LineReader.DUMP_ADVICE;

  private static final String HOST = "([A-Za-z][\\w.-]{0,63}|\\d{1,3}(?:\\.\\d{1,3}){3})";
  private static final Pattern PDSH =
      Pattern.compile("[ >]*+(?!kernel:|LNet|Lustre|Pid:)" + HOST + ": ");
  private static final Pattern SYSLOG = Pattern.compile("(?<!\\S)" + HOST + " kernel(?:\\[0\\])?:");

  private static final Pattern OF_PROGRAM =
      Pattern.compile(":\\d\\d(?:[.,+-][\\d:+-]{1,16})?Z? " + HOST + " [^\\s:]{1,60}(?::|$)");

  /** After a host's name from pdsh, this shows that it is no program's or module's name. */
  private static final Pattern AFTER_HOST =
      Pattern.compile("\\[|mount\\.lustre|modprobe:|[A-Z][a-z]{2} {1,2}\\d");

  private final String file;
  private final Unwrapper lines;
  private final Timestamps timestamps = new Timestamps();
  private int pieces;
  private String lastHost = "";

  public MessageReader(String file, InputStream in) throws IOException {
    this.file = file;
    lines = new Unwrapper(new LineReader(file, in));
  }

  /** How many lines the last message took. */
  public int pieces() {
    return pieces;
  }

  /** Null at the end. */
  public @Nullable LogMessage next() throws IOException {
    Unwrapper.Joined joined = lines.next();
    if (joined == null) {
      return null;
    }
    pieces = joined.pieces();
    String text = joined.text();
    LogPrefix opened = LogPrefix.open(text);
    LogPrefix parts = opened != null ? opened : new LogPrefix(Timestamps.startOf(text), "", text);
    DkHeader dk = DkHeader.in(parts.prefix());
    long time = timestamps.read(parts.prefix());
    return new LogMessage(
        new LogLine(time, file, joined.number(), text),
        nodeOf(parts.prefix(), opened == null),
        opened == null
            ? LogMessage.Level.FOREIGN
            : dk != null ? dk.level() : levelOf(parts.prefix()),
        parts,
        timestamps.clock(),
        dk);
  }

  private static LogMessage.Level levelOf(String prefix) {
    Matcher tag = LogPrefix.TAG.matcher(prefix);
    return tag.find() && tag.group(1) != null ? LogMessage.Level.ERROR : LogMessage.Level.NOTICE;
  }

  private String nodeOf(String prefix, boolean foreign) {
    if (DkHeader.opens(prefix)) {
      return file;
    }
    Matcher pdsh = PDSH.matcher(prefix);
    if (pdsh.lookingAt()
        && (!foreign
            || pdsh.group(1).equals(lastHost)
            || AFTER_HOST.matcher(prefix.substring(pdsh.end())).lookingAt())) {
      lastHost = pdsh.group(1);
      return lastHost;
    }
    Matcher syslog =
        prefix.contains(" kernel")
            ? SYSLOG.matcher(prefix)
            : OF_PROGRAM.matcher(foreign ? prefix : "");
    return syslog.find() ? syslog.group(1) : file;
  }
}
