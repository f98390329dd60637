package lnetlab.app.workload;

import java.util.List;
import lnetlab.core.address.OpId;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.Shared;
import lnetlab.core.time.Action;
import lnetlab.core.time.Hold;
import lnetlab.core.time.Time;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.BufferOwner;
import lnetlab.kernel.Durable;
import lnetlab.kernel.Health;
import lnetlab.kernel.Kernel;
import lnetlab.lnd.Header;
import lnetlab.lnet.MatchEntry;
import lnetlab.lnet.PingInfo;
import lnetlab.net.Content;

/** Starts a node's operations when they fall due, and owns the buffers of plain PUTs and GETs. */
public final class Workload implements BufferOwner, Shared {
  /** Starts the next operation of the node's stream at this index. */
  public record Start(int stream, boolean firstOfBoot) implements Action {}

  /** An operation's source or sink. {@code stream} is its index on the initiator, or -1. */
  public record Plain(OpId op, int size, boolean sink, int stream) implements Buffer {}

  /** Takes the answer to a ping, which is no operation's data. */
  public record Ping(OpId op, int stream) implements Buffer {
    @Override
    public int size() {
      return PingInfo.MOST_BYTES;
    }
  }

  /** Carries out operations. A thread's have the complement of its number as their index. */
  public interface Issuer {
    void issue(StreamPlan stream, int index, OpId op, int size);
  }

  /** The entry that gives a node a buffer for every operation that should find one. */
  public static final MatchEntry POSTED_BUFFERS =
      MatchEntry.standing(MatchEntry.ANY_PORTAL, MatchBits.POSTED, MatchBits.WITHIN_RANGE);

  /**
   * A job that goes on for a time takes this long to try again. Without it, failures would take no
   * time.
   */
  private static final long PAUSE_AFTER_FAILURE = 100 * Time.MILLISECOND;

  private final Kernel kernel;
  private final Payload payload;
  private final Issuer issuer;

  @NotHashed("it never changes in a search")
  private List<StreamPlan> streams = List.of();

  private boolean stopped;

  public Workload(Kernel kernel, Payload payload, Issuer issuer) {
    this.kernel = kernel;
    this.payload = payload;
    this.issuer = issuer;
  }

  public static Buffer targetBuffer(Header header, OpId op) {
    return new Plain(op, header.size(), header.type() == Header.Type.PUT, -1);
  }

  /** Schedules the streams that are new in this list, each from where it had got to. */
  public void plan(List<StreamPlan> all) {
    for (int index = streams.size(); index < all.size(); index++) {
      if (kernel.durable().get(Durable.streamPosition(index)) < all.get(index).count()) {
        long due = Math.max(kernel.now(), kernel.durable().get(Durable.streamNextDue(index)));
        kernel.atFixedPlace(due, all.get(index).at(), index, new Start(index, true));
      }
    }
    streams = all;
  }

  /** When the last operation starts whose time is known already, or 0 if there is none. */
  public long lastPlanned() {
    long last = 0;
    for (int index = 0; index < streams.size(); index++) {
      StreamPlan stream = streams.get(index);
      long left = stream.count() - kernel.durable().get(Durable.streamPosition(index));
      long at = kernel.timeOf(stream.at());
      if (left > 0 && at != Time.NEVER) {
        long next =
            Math.max(at + stream.offset(), kernel.durable().get(Durable.streamNextDue(index)));
        last =
            Math.max(
                last,
                stream.lasting() > 0 ? at + stream.span() : next + (left - 1) * stream.every());
      }
    }
    return last;
  }

  /** The node is shutting down, so the rest waits for its next boot. */
  public void stop() {
    stopped = true;
  }

  public StreamPlan stream(int index) {
    return streams.get(index);
  }

  public void onStart(Start start) {
    int index = start.stream();
    StreamPlan stream = streams.get(index);
    int ordinal = (int) kernel.durable().get(Durable.streamPosition(index)) + 1;
    long elapsed =
        stream.offset() == 0 && stream.lasting() == 0
            ? 0
            : kernel.now() - kernel.timeOf(stream.at()) - stream.offset();
    if (elapsed < 0) {
      kernel.after(-elapsed, Hold.NONE, start);
      return;
    }
    if (stopped
        || ordinal > stream.count()
        || (stream.lasting() > 0 && elapsed >= stream.lasting())) {
      return;
    }
    kernel.durable().set(Durable.streamPosition(index), ordinal);
    if (stream.every() > 0 && ordinal < stream.count()) {
      kernel.durable().set(Durable.streamNextDue(index), kernel.now() + stream.every());
      kernel.after(stream.every(), Hold.NONE, new Start(index, false));
    } else if (start.firstOfBoot()) {
      for (int more = Math.min(stream.concurrency() - 1, stream.count() - ordinal);
          more > 0;
          more--) {
        kernel.after(0, Hold.NONE, new Start(index, false));
      }
    }
    OpId op = new OpId(stream.number(), ordinal);
    int size = stream.sizeOf(op, kernel.seed());
    kernel.note(
        new OpFact.OpStarted(op, stream.kind(), stream.target(), size, stream.promisesData()));
    issuer.issue(stream, index, op, size);
  }

  /** Ends an operation of the stream at this index. The next starts in a step of its own. */
  public void finish(int index, OpId op, int status, Health health) {
    kernel.note(new OpFact.OpEnded(op, status, health));
    StreamPlan stream = streams.get(index);
    if (stream.every() == 0
        && kernel.durable().get(Durable.streamPosition(index)) < stream.count()) {
      kernel.after(
          status != 0 && stream.lasting() > 0 ? PAUSE_AFTER_FAILURE : 0,
          Hold.NONE,
          new Start(index, false));
    }
  }

  @Override
  public Content read(Buffer buffer) {
    return ((Plain) buffer).sink()
        ? Content.blank(buffer.size())
        : payload.contentOf(buffer.op(), buffer.size(), null);
  }

  @Override
  public void write(Buffer buffer, Content content) {
    if (buffer instanceof Plain plain) {
      kernel.note(
          new OpFact.DataLanded(
              buffer.op(), payload.ownerOf(content), plain.sink(), content.detail()));
    }
  }

  @Override
  public void ended(Buffer buffer, int status, Health health) {
    finish(
        buffer instanceof Ping ping ? ping.stream() : ((Plain) buffer).stream(),
        buffer.op(),
        status,
        health);
  }
}
