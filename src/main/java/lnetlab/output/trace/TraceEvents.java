package lnetlab.output.trace;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Map;
import lnetlab.core.time.Time;
import lnetlab.io.Json;
import lnetlab.scenario.yaml.Document;

/** Streams the events of one trace file. Its failures to write are {@link UncheckedIOException}. */
final class TraceEvents implements AutoCloseable {
  /** A thread of a process, in the format's words. */
  record Track(int pid, int tid) {}

  private static final ObjectWriter WRITER =
      Json.MAPPER.writer().without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);

  private final JsonGenerator json;
  private int lastId;

  /** Processes are numbered from 1 up to the given count, and tracks from there. */
  TraceEvents(OutputStream out, int processes) throws IOException {
    lastId = processes;
    json = Json.MAPPER.createGenerator(out);
    json.writeStartObject();
    json.writeStringField("displayTimeUnit", "ns");
    json.writeArrayFieldStart("traceEvents");
  }

  void process(int pid, String name) {
    Track own = new Track(pid, pid);
    write("M", "process_name", own, 0, "args", Map.of("name", name));
    write("M", "process_sort_index", own, 0, "args", Map.of("sort_index", pid));
  }

  Track track(int pid, String name) {
    Track track = new Track(pid, ++lastId);
    write("M", "thread_name", track, 0, "args", Map.of("name", name));
    return track;
  }

  /** A flow needs a slice with some length to hold on to, so none is shorter than a nanosecond. */
  void slice(
      Track track, String category, String name, long from, long until, Map<String, ?> details) {
    write(
        "X",
        name,
        track,
        from,
        "cat",
        category,
        "dur",
        micros(Math.max(1, until - from)),
        "args",
        details);
  }

  /** One end of a slice that may overlap others. */
  void edge(int pid, boolean begins, String name, long time, Map<String, ?> details) {
    write(
        begins ? "b" : "e",
        name,
        new Track(pid, pid),
        time,
        "cat",
        "operation",
        "id",
        name,
        "args",
        details);
  }

  void instant(Track track, String category, String name, long time) {
    write("i", name, track, time, "cat", category, "s", "t");
  }

  /** One end of an arrow. It belongs to the slice that was written just before it. */
  void flow(Track track, boolean begins, long id, String name, long time) {
    write(begins ? "s" : "f", name, track, time, "cat", "packet", "id", id, "bp", "e");
  }

  void counter(int pid, String name, long time, String unit, int value) {
    write("C", name, new Track(pid, pid), time, "args", Map.of(unit, value));
  }

  private static BigDecimal micros(long time) {
    return time % Time.MICROSECOND == 0
        ? BigDecimal.valueOf(time / Time.MICROSECOND)
        : BigDecimal.valueOf(time, 3);
  }

  private void write(String phase, String name, Track track, long time, Object... more) {
    Map<String, Object> event =
        Document.map(
            "ph", phase, "name", name, "pid", track.pid(), "tid", track.tid(), "ts", micros(time));
    event.putAll(Document.map(more));
    try {
      WRITER.writeValue(json, event);
      json.writeRaw('\n');
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public void close() throws IOException {
    json.close();
  }
}
