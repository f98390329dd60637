package lnetlab.check;

import java.util.List;
import lnetlab.conduct.RunFact;
import lnetlab.files.FileFact;
import lnetlab.hash.Hashable;
import lnetlab.hash.Hasher;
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
public final class Checker implements History, Hashable {
  private final Findings findings;
  private final Operations operations;
  private @Nullable StoredBlocks blocks;
  private @Nullable StaleDma dma;
  private @Nullable StaleRead reads;

  public Checker(Scenario scenario) {
    findings = new Findings(scenario);
    operations = new Operations();
  }

  /** A copy for a search, which goes on from here with no findings yet. */
  public Checker(Checker original) {
    findings = new Findings(original.findings.scenario);
    operations = new Operations(original.operations);
    blocks = original.blocks == null ? null : original.blocks.copy();
    dma = original.dma == null ? null : original.dma.copy();
    reads = original.reads == null ? null : original.reads.copy();
  }

  /** Learns the names of the operations that were added to a live run. */
  public void replan(Scenario longer) {
    findings.scenario = longer;
  }

  @Override
  public void add(long time, int node, Fact fact) {
    // Most facts are of these kinds, which no check reads.
    if (fact instanceof DriverFact.Handling || fact instanceof DriverFact.Entered) {
      return;
    }
    findings.time = time;
    findings.node = node;
    if (fact instanceof NicFact.ReceiveMatched matched) {
      Misdelivery.check(matched, findings);
    } else if (fact instanceof OpFact.OpStarted started) {
      operations.start(started, node, time);
    } else if (fact instanceof OpFact.DataLanded landed) {
      Corruption.check(landed, operations, findings);
      if (dma != null) {
        dma.note(landed, operations);
      }
    } else if (fact instanceof OpFact.OpEnded ended) {
      Corruption.check(ended, operations.end(ended, isListed(ended.op())), findings);
      if (blocks != null) {
        blocks.note(ended, findings);
      }
    } else {
      addRare(node, fact);
    }
  }

  private void addRare(int node, Fact fact) {
    if (fact instanceof DriverFact.Lbug lbug) {
      Lbugs.check(lbug, findings);
    } else if (fact instanceof HostFact.Audited audit) {
      Leftovers.check(audit, operations, findings);
    } else if (fact instanceof RunFact.PoweredOff) {
      operations.abandon(node, this::isListed);
    } else if (fact instanceof FileFact.BlockStored stored) {
      blocks().check(stored, operations, findings);
    } else if (fact instanceof FileFact.BlockLoaded loaded) {
      blocks().note(loaded, operations);
    } else if (fact instanceof FileFact.BlockRead read) {
      blocks().check(read, operations, findings);
    } else if (fact instanceof MemoryFact.Accessed access) {
      reads().check(access, findings);
    } else if (fact instanceof MemoryFact.Forked fork) {
      reads().note(fork, findings);
    } else if (fact instanceof MemoryFact.DeviceAccessed access) {
      dma = dma == null ? new StaleDma() : dma;
      dma.check(access, findings);
      reads().note(access, findings);
    } else if (fact instanceof MemoryFact.EntryChanged change) {
      StaleRead.check(change, findings);
    } else if (fact instanceof MemoryFact.Segfaulted fault) {
      Segfaults.check(fault, findings);
    }
  }

  private boolean isListed(OpId op) {
    return !findings.scenario.ops().sourceOf(op).entry().repeated();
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
    return findings.violations;
  }

  public long violationCount() {
    return findings.count;
  }

  public List<String> warnings() {
    return findings.warnings;
  }

  public Operations operations() {
    return operations;
  }

  @Override
  public void hashInto(Hasher hasher) {
    hasher.add(operations).add(blocks).add(dma).add(reads);
  }
}
