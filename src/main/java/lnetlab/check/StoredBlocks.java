package lnetlab.check;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lnetlab.app.workload.OpFact;
import lnetlab.app.workload.OpKind;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.OpId;
import lnetlab.core.state.State;
import lnetlab.result.SinkData;
import lnetlab.result.ViolationKind;
import lnetlab.rpc.FileFact;
import lnetlab.scenario.plan.OpTable;
import org.jspecify.annotations.Nullable;

/**
 * What a direct write or an fsync acknowledged is on disk, and nothing older replaces it. A read
 * gives what the disk held.
 */
final class StoredBlocks implements State {
  private record Block(int file, int number) implements Comparable<Block> {
    @Override
    public int compareTo(Block other) {
      return file != other.file
          ? Integer.compare(file, other.file)
          : Integer.compare(number, other.number);
    }
  }

  /** A write, and how many writes of its block had ended when it began. Those are older than it. */
  private record Write(OpId op, int after) {}

  /**
   * What is known of a block.
   *
   * @param ended its writes that have ended, in that order
   * @param stored the write that last stored it
   * @param promised the newest write that is said to be on disk
   */
  private record Past(List<Write> ended, OpId stored, @Nullable Write promised) {
    static final Past NONE = new Past(List.of(), OpId.NONE, null);

    boolean isOlder(OpId op, Write than) {
      return ended.subList(0, than.after).stream().anyMatch(each -> each.op.equals(op));
    }
  }

  private final Map<Block, Past> blocks = new TreeMap<>();
  private final Map<OpId, Write> underWay = new TreeMap<>();

  /** The buffered writes that have returned, and that no fsync has covered, by client and file. */
  private final Map<Long, Map<OpId, Write>> unsynced = new TreeMap<>();

  /** For each fsync under way, those that it covers. */
  private final Map<OpId, List<OpId>> syncing = new TreeMap<>();

  /** For each read under way, what the store gave its attempts. */
  private final Map<OpId, List<OpId>> loaded = new TreeMap<>();

  void note(OpFact.OpStarted started, ViolationLog log) {
    OpId op = started.op();
    if (started.kind() == OpKind.WRITE) {
      underWay.put(op, new Write(op, pastOf(op, log).ended.size()));
    } else if (started.kind() == OpKind.FSYNC) {
      syncing.put(op, List.copyOf(unsyncedLike(op, log).keySet()));
    }
  }

  /** Data that failed its checksum is wrong only until the client has sent it again. */
  void check(FileFact.BlockStored stored, Operations operations, ViolationLog log) {
    Block block = new Block(stored.file(), stored.block());
    boolean right = stored.owner().equals(stored.op());
    Past past = pastOf(stored.op(), log);
    blocks.put(block, new Past(past.ended, stored.op(), past.promised));
    operations.fill(
        stored.op(),
        right && stored.vouched() ? SinkData.RIGHT : SinkData.WRONG,
        !right && stored.vouched());
    if (!right && stored.vouched()) {
      log.violation(
          ViolationKind.CORRUPTION,
          stored.op(),
          stored.owner(),
          describe(block, log) + " holds " + dataOf(stored.owner(), block, log));
    } else if (past.promised != null && past.isOlder(stored.op(), past.promised)) {
      operations.fill(past.promised.op, SinkData.WRONG, true);
      log.violation(
          ViolationKind.CORRUPTION,
          past.promised.op,
          stored.op(),
          describe(block, log)
              + " lost the acknowledged write "
              + log.name(past.promised.op)
              + " to a late attempt of "
              + log.name(stored.op()));
    }
  }

  void note(FileFact.BlockLoaded load, Operations operations) {
    if (operations.isOpen(load.op())) {
      loaded.merge(
          load.op(),
          List.of(load.owner()),
          (old, more) -> Stream.concat(old.stream(), more.stream()).distinct().toList());
    }
  }

  void check(FileFact.BlockRead read, Operations operations, ViolationLog log) {
    Block block = requireNonNull(blockOf(read.op(), log));
    boolean faithful = loaded.getOrDefault(read.op(), List.of()).contains(read.owner());
    boolean right = faithful && (read.owner().isNone() || block.equals(blockOf(read.owner(), log)));
    // A read of several messages comes here once for each owner among them.
    Operations.Entry known = operations.find(read.op());
    if (known == null || known.data() != SinkData.WRONG) {
      operations.fill(read.op(), right ? SinkData.RIGHT : SinkData.WRONG, !right);
    }
    if (!faithful) {
      log.violation(
          ViolationKind.CORRUPTION,
          read.op(),
          read.owner(),
          "a read of " + describe(block, log) + " gave " + dataOf(read.owner(), block, log));
    }
  }

  void note(OpFact.OpEnded ended, ViolationLog log) {
    loaded.remove(ended.op());
    Write write = underWay.remove(ended.op());
    List<OpId> covered = syncing.remove(ended.op());
    if (write != null) {
      Past past = pastOf(write.op, log);
      blocks.put(
          requireNonNull(blockOf(write.op, log)),
          new Past(
              Stream.concat(past.ended.stream(), Stream.of(write)).toList(),
              past.stored,
              past.promised));
      if (ended.status() == 0 && log.scenario.ops().sourceOf(write.op).plan().promisesData()) {
        promise(write, write.op, log);
      } else if (ended.status() == 0) {
        unsyncedLike(write.op, log).put(write.op, write);
      }
    } else if (covered != null && ended.status() == 0) {
      covered.stream()
          .flatMap(op -> Stream.ofNullable(unsyncedLike(op, log).remove(op)))
          .forEach(each -> promise(each, ended.op(), log));
    }
  }

  /**
   * {@code by} has told a job that this write is on disk. A direct one that never got there is
   * another check's.
   */
  private void promise(Write write, OpId by, ViolationLog log) {
    Block block = requireNonNull(blockOf(write.op, log));
    Past past = pastOf(write.op, log);
    if (past.isOlder(past.stored, write) || (past.stored.isNone() && !by.equals(write.op))) {
      log.violation(
          ViolationKind.CORRUPTION,
          by,
          past.stored,
          "%s reported success, but %s holds %s in place of %s"
              .formatted(
                  log.name(by),
                  describe(block, log),
                  past.stored.isNone() ? "nothing" : "the older " + log.name(past.stored),
                  log.name(write.op)));
    }
    if (past.promised == null || past.promised.after <= write.after) {
      blocks.put(block, new Past(past.ended, past.stored, write));
    }
  }

  /** An eviction has discarded a buffered write. That is its cost, and no violation. */
  void forget(OpId write, ViolationLog log) {
    unsyncedLike(write, log).remove(write);
  }

  void forgetAllOf(int client, ViolationLog log) {
    unsynced.keySet().removeIf(key -> key >>> 47 == client);
    Predicate<OpId> own = op -> log.scenario.ops().sourceOf(op).initiator() == client;
    underWay.keySet().removeIf(own);
    syncing.keySet().removeIf(own);
  }

  /** Those of this operation's client, target and file. */
  private Map<OpId, Write> unsyncedLike(OpId op, ViolationLog log) {
    OpTable.Source source = log.scenario.ops().sourceOf(op);
    return unsynced.computeIfAbsent(
        (long) source.initiator() << 47
            | (long) source.plan().target() << 31
            | requireNonNull(source.plan().file()).file(),
        unused -> new TreeMap<>());
  }

  private Past pastOf(OpId op, ViolationLog log) {
    return blocks.getOrDefault(blockOf(op, log), Past.NONE);
  }

  private static @Nullable Block blockOf(OpId op, ViolationLog log) {
    StreamPlan.FileTarget file = log.scenario.ops().sourceOf(op).plan().file();
    return file == null ? null : new Block(file.file(), file.blockOf(op));
  }

  private static String describe(Block block, ViolationLog log) {
    return "block " + block.number() + " of file " + log.scenario.ops().fileName(block.file());
  }

  private static String dataOf(OpId owner, Block place, ViolationLog log) {
    Block home = owner.isNone() ? null : blockOf(owner, log);
    if (home == null) {
      return owner.isNone() ? "data that nobody wrote" : "the data of " + log.name(owner);
    }
    return home.file() == place.file()
        ? "block " + home.number() + "'s data"
        : "the data of " + describe(home, log);
  }
}
