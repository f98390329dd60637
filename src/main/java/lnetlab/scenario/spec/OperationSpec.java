package lnetlab.scenario.spec;

import java.util.List;
import lnetlab.app.workload.OpKind;
import lnetlab.core.address.Nid;
import org.jspecify.annotations.Nullable;

/** An entry of {@code workload}. */
public record OperationSpec(
    @Key(as = Scalar.NAME) @Nullable String id,
    @Nullable When at,
    @Key(as = Scalar.OP, required = "get") OpKind op,
    @Key(as = Scalar.NODE, required = "server", help = "The initiator.") List<String> from,
    @Key(as = Scalar.NODE, required = "client", help = "The target, or one of its NIDs.")
        List<String> to,
    @Nullable Sizes size,
    @Key(inline = true) Repetition repetition,
    @Key(inline = true) Addressing addressing,
    @Key(inline = true) FileIo fileIo) {
  public static final int MAX_COUNT = 1_000_000_000;

  /** How the nodes of two groups pair up. */
  public enum Pairing {
    ALL,
    ONE_TO_ONE
  }

  /** How one entry makes many operations. */
  public record Repetition(
      @Key(least = 1, most = MAX_COUNT) @Nullable Integer count,
      @Key(
              name = "for",
              as = Scalar.POSITIVE_DURATION,
              help = "Goes on for this long, in place of a count.")
          @Nullable Long lasting,
      @Key(as = Scalar.POSITIVE_DURATION) @Nullable Long every,
      @Key(least = 1, most = 100_000) @Nullable Integer concurrency,
      @Nullable Pairing pairing,
      @Key(as = Scalar.DURATION, help = "Spreads the pairs' starts evenly over this time.")
          @Nullable Long stagger) {
    public static final Repetition ONCE = new Repetition(null, null, null, null, null, null);
  }

  /** Where a message leaves from, and which buffer it looks for. */
  public record Addressing(
      @Key(as = Scalar.NID, help = "The initiator's NID to send from.") @Nullable Nid source,
      @Key(most = NodeSpec.MAX_ENDPOINTS - 1) @Nullable Integer endpoint,
      @Key(help = "False if the target has no matching buffer.") @Nullable Boolean match,
      @Key(help = "Makes a PUT wait for an ACK.") @Nullable Boolean ack,
      @Key(most = NodeSpec.MAX_PORTAL) @Nullable Integer portal,
      @Key(as = Scalar.MATCH_BITS) @Nullable Long matchBits) {}

  /** Whether file I/O goes through the client's cache. */
  public enum Mode {
    DIRECT,
    BUFFERED
  }

  /** The blocks of file I/O, and the servers that take over its target. */
  public record FileIo(
      @Key(as = Scalar.NAME) @Nullable String file,
      @Key(most = MAX_COUNT) @Nullable Integer block,
      @Key(as = Scalar.NODE) List<String> failover,
      @Nullable Mode mode,
      @Key(help = "False if the client mounts only when this starts.") @Nullable Boolean mounted) {
    public static final FileIo NONE = new FileIo(null, null, List.of(), null, null);
  }

  /** The same, by a client that has not mounted before it starts. */
  public OperationSpec unmounted() {
    return op.isFileIo()
        ? new OperationSpec(
            id,
            at,
            op,
            from,
            to,
            size,
            repetition,
            addressing,
            new FileIo(fileIo.file, fileIo.block, fileIo.failover, fileIo.mode, false))
        : this;
  }

  /** PUTs that each wait for an ACK, at a steady pace. */
  public static OperationSpec steadyPuts(
      @Nullable String id, String from, String to, @Nullable Sizes size, int count, long every) {
    return new OperationSpec(
        id,
        null,
        OpKind.PUT,
        List.of(from),
        List.of(to),
        size,
        new Repetition(count, null, every, null, null, null),
        new Addressing(null, null, null, true, null, null),
        FileIo.NONE);
  }

  public static OperationSpec ping(String from, String to) {
    return new OperationSpec(
        null,
        null,
        OpKind.PING,
        List.of(from),
        List.of(to),
        null,
        Repetition.ONCE,
        Forms.empty(Addressing.class),
        FileIo.NONE);
  }

  public OperationSpec startingAt(When when) {
    return new OperationSpec(id, when, op, from, to, size, repetition, addressing, fileIo);
  }

  public OperationSpec withCount(int count) {
    return new OperationSpec(
        id,
        at,
        op,
        from,
        to,
        size,
        new Repetition(
            count,
            null,
            repetition.every(),
            repetition.concurrency(),
            repetition.pairing(),
            repetition.stagger()),
        addressing,
        fileIo);
  }
}
