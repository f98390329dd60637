package lnetlab.check;

import java.util.List;
import lnetlab.conduct.RunFact;
import lnetlab.files.FileFact;
import lnetlab.hash.NotHashed;
import lnetlab.hash.State;
import lnetlab.history.Fact;
import lnetlab.history.History;
import lnetlab.kernel.HostFact;
import lnetlab.kfilnd.DriverFact;
import lnetlab.memory.MemoryFact;
import lnetlab.nic.NicFact;
import lnetlab.packet.OpId;
import lnetlab.scenario.Scenario;
import lnetlab.workload.OpFact;
import org.jspecify.annotations.Nullable;

/** Hands each fact of the history to the checks that it concerns. */
public final class Checker implements History, State {
  private final boolean listing;

  @NotHashed("a search ends a run at its first violation")
  private final Inquest inquest;

  private final Operations operations;
  private @Nullable StoredBlocks blocks;
  private @Nullable StaleDma dma;
  private @Nullable StaleRead reads;

  /** A search lists no operations, and so needs none that have ended. */
  public Checker(Scenario scenario, boolean listing) {
    this.listing = listing;
    inquest = new Inquest(scenario);
    operations = new Operations();
  }

  /** Learns the names of the operations that were added to a live run. */
  public void replan(Scenario longer) {
    inquest.scenario = longer;
  }

  /** False for the commonest facts, which no check reads. */
  public static boolean reads(Fact fact) {
    return !(fact instanceof DriverFact.Handling
        || fact instanceof DriverFact.Entered
        || fact instanceof DriverFact.Allocated
        || fact instanceof DriverFact.Freed
        || fact instanceof NicFact.PacketPosted
        || fact instanceof NicFact.PacketArrived
        || fact instanceof NicFact.ReceivePosted
        || fact instanceof DriverFact.Answering);
  }

  @Override
  public void add(long time, int node, Fact fact) {
    if (!reads(fact)) {
      return;
    }
    inquest.time = time;
    inquest.node = node;
    if (fact instanceof NicFact.ReceiveMatched matched) {
      Misdelivery.check(matched, inquest);
    } else if (fact instanceof OpFact.OpStarted started) {
      operations.start(started, node, time);
    } else if (fact instanceof OpFact.DataLanded landed) {
      Corruption.check(landed, operations, inquest);
      if (dma != null) {
        dma.note(landed, operations);
      }
    } else if (fact instanceof OpFact.OpEnded ended) {
      Corruption.check(ended, operations.end(ended, isListed(ended.op())), inquest);
      if (blocks != null) {
        blocks.note(ended, inquest);
      }
    } else {
      addRare(node, fact);
    }
  }

  private void addRare(int node, Fact fact) {
    if (fact instanceof DriverFact.Lbug lbug) {
      Lbugs.check(lbug, inquest);
    } else if (fact instanceof HostFact.Audited audit) {
      Leftovers.check(audit, operations, inquest);
    } else if (fact instanceof RunFact.PoweredOff) {
      operations.abandon(node, this::isListed);
    } else if (fact instanceof FileFact.BlockStored stored) {
      blocks().check(stored, operations, inquest);
    } else if (fact instanceof FileFact.BlockLoaded loaded) {
      blocks().note(loaded, operations);
    } else if (fact instanceof FileFact.BlockRead read) {
      blocks().check(read, operations, inquest);
    } else if (fact instanceof MemoryFact.Accessed access) {
      reads().check(access, inquest);
    } else if (fact instanceof MemoryFact.Forked fork) {
      reads().note(fork, inquest);
    } else if (fact instanceof MemoryFact.DeviceAccessed access) {
      dma = dma == null ? new StaleDma() : dma;
      dma.check(access, inquest);
      reads().note(access, inquest);
    } else if (fact instanceof MemoryFact.EntryChanged change) {
      StaleRead.check(change, inquest);
    } else if (fact instanceof MemoryFact.Segfaulted fault) {
      Segfaults.check(fault, inquest);
    }
  }

  private boolean isListed(OpId op) {
    return listing && !inquest.scenario.ops().sourceOf(op).entry().repeated();
  }

  private StoredBlocks blocks() {
    blocks = blocks == null ? new StoredBlocks() : blocks;
    return blocks;
  }

  private StaleRead reads() {
    reads = reads == null ? new StaleRead() : reads;
    return reads;
  }

  /** The first thousand violations, and the first of any other kind after those. */
  public List<Violation> violations() {
    return inquest.violations;
  }

  public long violationCount() {
    return inquest.count;
  }

  public List<String> warnings() {
    return inquest.warnings;
  }

  public Operations operations() {
    return operations;
  }
}
