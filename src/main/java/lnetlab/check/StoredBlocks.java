package lnetlab.check;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import lnetlab.files.FileFact;
import lnetlab.hash.State;
import lnetlab.packet.OpId;
import lnetlab.result.SinkData;
import lnetlab.result.ViolationKind;
import lnetlab.workload.OpFact;
import lnetlab.workload.OpKind;
import lnetlab.workload.StreamPlan;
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

  void check(FileFact.BlockStored stored, Operations operations, Inquest inquest) {
    Block block = new Block(stored.file(), stored.block());
    boolean right = stored.owner().equals(stored.op());
    OpId latest = acknowledged.getOrDefault(block, stored.op());
    operations.fill(stored.op(), right ? SinkData.RIGHT : SinkData.WRONG, !right);
    if (!right) {
      inquest.violation(
          ViolationKind.CORRUPTION,
          stored.op(),
          stored.owner(),
          describe(block, inquest) + " holds " + dataOf(stored.owner(), block, inquest));
    } else if (!operations.isOpen(stored.op()) && !latest.equals(stored.op())) {
      operations.fill(latest, SinkData.WRONG, true);
      inquest.violation(
          ViolationKind.CORRUPTION,
          latest,
          stored.op(),
          describe(block, inquest)
              + " lost the acknowledged write "
              + inquest.name(latest)
              + " to a late attempt of "
              + inquest.name(stored.op()));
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

  void check(FileFact.BlockRead read, Operations operations, Inquest inquest) {
    Block block = requireNonNull(blockOf(read.op(), inquest));
    boolean faithful = loaded.getOrDefault(read.op(), List.of()).contains(read.owner());
    boolean right =
        faithful && (read.owner().isNone() || block.equals(blockOf(read.owner(), inquest)));
    operations.fill(read.op(), right ? SinkData.RIGHT : SinkData.WRONG, !right);
    if (!faithful) {
      inquest.violation(
          ViolationKind.CORRUPTION,
          read.op(),
          read.owner(),
          "a read of "
              + describe(block, inquest)
              + " gave "
              + dataOf(read.owner(), block, inquest));
    }
  }

  void note(OpFact.OpEnded ended, Inquest inquest) {
    loaded.remove(ended.op());
    if (ended.status() == 0
        && inquest.scenario.ops().sourceOf(ended.op()).plan().kind() == OpKind.WRITE) {
      acknowledged.put(requireNonNull(blockOf(ended.op(), inquest)), ended.op());
    }
  }

  private static @Nullable Block blockOf(OpId op, Inquest inquest) {
    StreamPlan.FileTarget file = inquest.scenario.ops().sourceOf(op).plan().file();
    return file == null ? null : new Block(file.file(), file.blockOf(op));
  }

  private static String describe(Block block, Inquest inquest) {
    return "block " + block.number() + " of file " + inquest.scenario.ops().fileName(block.file());
  }

  private static String dataOf(OpId owner, Block place, Inquest inquest) {
    Block home = owner.isNone() ? null : blockOf(owner, inquest);
    if (home == null) {
      return owner.isNone() ? "data that nobody wrote" : "the data of " + inquest.name(owner);
    }
    return home.file() == place.file()
        ? "block " + home.number() + "'s data"
        : "the data of " + describe(home, inquest);
  }
}
