package lnetlab.check;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import lnetlab.app.files.FileFact;
import lnetlab.app.workload.OpFact;
import lnetlab.app.workload.OpKind;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.OpId;
import lnetlab.core.state.State;
import lnetlab.result.SinkData;
import lnetlab.result.ViolationKind;
import org.jspecify.annotations.Nullable;

/** The stored objects hold what was written to them, and a read gives what they held. */
final class StoredBlocks implements State {
  private record Block(int file, int number) implements Comparable<Block> {
    @Override
    public int compareTo(Block other) {
      return file != other.file
          ? Integer.compare(file, other.file)
          : Integer.compare(number, other.number);
    }
  }

  /** The last write to each block that was acknowledged. */
  private final Map<Block, OpId> acknowledged = new TreeMap<>();

  /** For each read under way, what the store gave its attempts. */
  private final Map<OpId, List<OpId>> loaded = new TreeMap<>();

  void check(FileFact.BlockStored stored, Operations operations, ViolationLog log) {
    Block block = new Block(stored.file(), stored.block());
    boolean right = stored.owner().equals(stored.op());
    OpId latest = acknowledged.getOrDefault(block, stored.op());
    operations.fill(stored.op(), right ? SinkData.RIGHT : SinkData.WRONG, !right);
    if (!right) {
      log.violation(
          ViolationKind.CORRUPTION,
          stored.op(),
          stored.owner(),
          describe(block, log) + " holds " + dataOf(stored.owner(), block, log));
    } else if (!operations.isOpen(stored.op()) && !latest.equals(stored.op())) {
      operations.fill(latest, SinkData.WRONG, true);
      log.violation(
          ViolationKind.CORRUPTION,
          latest,
          stored.op(),
          describe(block, log)
              + " lost the acknowledged write "
              + log.name(latest)
              + " to a late attempt of "
              + log.name(stored.op()));
    }
  }

  void note(FileFact.BlockLoaded load, Operations operations) {
    if (operations.isOpen(load.op())) {
      loaded.merge(
          load.op(),
          List.of(load.owner()),
          (old, more) -> Stream.concat(old.stream(), more.stream()).toList());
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
    if (ended.status() == 0
        && log.scenario.ops().sourceOf(ended.op()).plan().kind() == OpKind.WRITE) {
      acknowledged.put(requireNonNull(blockOf(ended.op(), log)), ended.op());
    }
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
