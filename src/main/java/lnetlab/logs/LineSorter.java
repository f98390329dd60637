package lnetlab.logs;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import lnetlab.io.EmulatorFailure;

/**
 * Puts lines in time order in a fixed amount of memory, by merging sorted runs from temporary
 * files. Lines of equal time keep the order in which they came.
 */
public final class LineSorter implements AutoCloseable {
  private static final long BYTES_AROUND_A_LINE = 100;
  private static final int BUFFER = 1 << 16;

  private record Run(FileChannel file, int lines) {}

  private record Head(LogLine line, int run, Iterator<LogLine> rest) {}

  private final long memory;
  private final List<LogLine> held = new ArrayList<>();
  private final List<Run> runs = new ArrayList<>();
  private long heldBytes;

  public LineSorter(long memory) {
    this.memory = memory;
  }

  public void add(LogLine line) {
    held.add(line);
    heldBytes += line.text().length() + BYTES_AROUND_A_LINE;
    if (heldBytes > memory) {
      try {
        spill();
      } catch (IOException failure) {
        throw noRoom(failure);
      }
    }
  }

  private void spill() throws IOException {
    held.sort(Comparator.comparingLong(LogLine::time));
    // The system removes such a file however this process ends.
    FileChannel file =
        FileChannel.open(
            Files.createTempFile("lnetlab-", ".run"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    runs.add(new Run(file, held.size()));
    GZIPOutputStream packed = new QuickGzip(Channels.newOutputStream(file));
    DataOutputStream out = new DataOutputStream(new BufferedOutputStream(packed, BUFFER));
    for (LogLine line : held) {
      byte[] text = line.text().getBytes(StandardCharsets.UTF_8);
      out.writeLong(line.time());
      out.writeUTF(line.file());
      out.writeLong(line.number());
      out.writeInt(text.length);
      out.write(text);
    }
    out.flush();
    packed.finish();
    held.clear();
    heldBytes = 0;
  }

  public void drain(Consumer<LogLine> sink) {
    held.sort(Comparator.comparingLong(LogLine::time));
    PriorityQueue<Head> heads =
        new PriorityQueue<>(
            Comparator.comparingLong((Head head) -> head.line().time())
                .thenComparingInt(Head::run));
    for (int run = 0; run < runs.size(); run++) {
      advance(heads, run, linesOf(runs.get(run)));
    }
    advance(heads, runs.size(), held.iterator());
    while (!heads.isEmpty()) {
      Head head = heads.remove();
      sink.accept(head.line());
      advance(heads, head.run(), head.rest());
    }
  }

  private static void advance(PriorityQueue<Head> heads, int run, Iterator<LogLine> lines) {
    if (lines.hasNext()) {
      heads.add(new Head(lines.next(), run, lines));
    }
  }

  private static Iterator<LogLine> linesOf(Run run) {
    try {
      InputStream packed = Channels.newInputStream(run.file().position(0));
      DataInputStream in =
          new DataInputStream(new BufferedInputStream(new GZIPInputStream(packed, BUFFER), BUFFER));
      return Stream.generate(() -> readLine(in)).limit(run.lines()).iterator();
    } catch (IOException failure) {
      throw noRoom(failure);
    }
  }

  private static LogLine readLine(DataInputStream in) {
    try {
      return new LogLine(
          in.readLong(),
          in.readUTF().intern(),
          in.readLong(),
          new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8));
    } catch (IOException failure) {
      throw noRoom(failure);
    }
  }

  private static EmulatorFailure noRoom(IOException failure) {
    return EmulatorFailure.writing(Path.of(System.getProperty("java.io.tmpdir")), failure);
  }

  @Override
  public void close() {
    try {
      for (Run run : runs) {
        run.file().close();
      }
    } catch (IOException failure) {
      throw noRoom(failure);
    }
  }

  private static final class QuickGzip extends GZIPOutputStream {
    QuickGzip(OutputStream out) throws IOException {
      super(out, BUFFER);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}
