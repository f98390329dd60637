package lnetlab.check;

import java.util.List;
import lnetlab.app.workload.OpFact;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.history.FaultFired;
import lnetlab.core.history.History;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import lnetlab.host.IdleCheck;
import lnetlab.host.RunFact;
import lnetlab.io.Names;
import lnetlab.kernel.HostFact;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.FactClass;
import lnetlab.lnet.LnetFact;
import lnetlab.memory.MemoryFact;
import lnetlab.nic.NicFact;
import lnetlab.result.ViolationKind;
import lnetlab.rpc.FileFact;
import lnetlab.rpc.RpcFact;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/** Hands each fact of the history to the checks that it concerns. */
public final class Checker implements History, State {
  private final boolean listing;

  @NotHashed("a search ends a run at its first violation")
  private final ViolationLog log;

  private final Operations operations;
  private @Nullable StoredBlocks blocks;
  private @Nullable StaleDma dma;
  private @Nullable StaleRead reads;
  private final @Nullable Unrecovered site;

  /** A search lists no operations, and so needs none that have ended. */
  public Checker(Scenario scenario, boolean listing) {
    this.listing = listing;
    log = new ViolationLog(scenario);
    operations = new Operations();
    site = scenario.settles() ? new Unrecovered() : null;
  }

  /** Learns the names of the operations that were added to a live run. */
  public void replan(Scenario longer) {
    log.scenario = longer;
  }

  @Override
  public boolean wantsDetail() {
    return false;
  }

  /** False for the commonest facts, which no check reads, and so need not be added. */
  public static boolean reads(Fact fact, FactClass type) {
    return type.ofDriver()
        ? type.broken() || fact instanceof NicFact.ReceiveMatched
        : !(fact instanceof LnetFact.Dispatched);
  }

  @Override
  public void add(long time, int node, Fact fact) {

    log.time = time;
    log.node = node;
    if (fact instanceof NicFact.ReceiveMatched matched) {
      Misdelivery.check(matched, log);
    } else if (fact instanceof OpFact.OpStarted started) {
      operations.start(started, node, time);
      if (started.kind().isFileIo()) {
        blocks().note(started, log);
      }
    } else if (fact instanceof OpFact.DataLanded landed) {
      if (!Strays.accountsFor(landed, operations, log)) {
        Corruption.check(landed, operations, log);
      }
      if (dma != null) {
        dma.note(landed, operations, log);
      }
    } else if (fact instanceof OpFact.OpEnded ended) {
      Corruption.check(ended, operations.end(ended, isListed(ended.op())), log);
      if (blocks != null) {
        blocks.note(ended, log);
      }
    } else if (fact instanceof LnetFact.Delivered delivered) {
      Strays.check(delivered, operations, log);
    } else {
      addRare(node, fact);
    }
  }

  private void addRare(int node, Fact fact) {
    if (FactClass.of(fact).broken()) {
      DriverFact.Broken broken = (DriverFact.Broken) fact;
      log.violation(
          Names.parse(ViolationKind.class, "violation", broken.kind()),
          broken.op(),
          OpId.NONE,
          broken.message(log.nodeName(), log::name));
    } else if (fact instanceof HostFact.Audited audit) {
      Leftovers.check(audit, operations, site, log);
    } else if (site != null && fact instanceof IdleCheck.Answer answer) {
      site.note(answer, log);
    } else if (site != null && fact instanceof RunFact.FaultChanged edge) {
      site.note(edge, log);
    } else if (site != null && fact instanceof FaultFired fired) {
      site.note(fired, log);
    } else if (fact instanceof RunFact.Looping looping) {
      Leftovers.check(looping, operations, log);
    } else if (fact instanceof RunFact.PoweredOff) {
      operations.abandon(node, this::isListed);
      if (blocks != null) {
        blocks.forgetAllOf(node, log);
      }
    } else if (fact instanceof RpcFact.Discarded discarded) {
      blocks().forget(discarded.op(), log);
    } else if (fact instanceof FileFact.BlockStored stored) {
      blocks().check(stored, operations, log);
      if (dma != null && stored.vouched()) {
        dma.check(stored, operations, log);
      }
    } else if (fact instanceof FileFact.BlockLoaded loaded) {
      blocks().note(loaded, operations);
    } else if (fact instanceof FileFact.BlockRead read) {
      blocks().check(read, operations, log);
      if (dma != null) {
        dma.note(read, operations, log);
      }
    } else if (fact instanceof MemoryFact memory) {
      addOfMemory(memory);
    }
  }

  private void addOfMemory(MemoryFact fact) {
    if (fact instanceof MemoryFact.Accessed access) {
      reads().check(access, log);
    } else if (fact instanceof MemoryFact.Forked fork) {
      reads().note(fork, log);
    } else if (fact instanceof MemoryFact.DeviceAccessed access) {
      dma().check(access, log);
      reads().note(access, log);
    } else if (fact instanceof MemoryFact.EntryChanged change) {
      StaleRead.check(change, log);
    } else if (fact instanceof MemoryFact.Segfaulted fault) {
      Segfaults.check(fault, log);
    } else if (fact instanceof MemoryFact.Forbidden fault) {
      Segfaults.check(fault, log);
    } else if (fact instanceof MemoryFact.Freed freed) {
      reads().note(freed, log);
    } else if (fact instanceof MemoryFact.DeviceRefused refused) {
      dma().note(refused);
    }
  }

  /** Whether a result has an entry for it. */
  public boolean isListed(OpId op) {
    return listing && !log.scenario.ops().sourceOf(op).entry().repeated();
  }

  private StoredBlocks blocks() {
    blocks = blocks == null ? new StoredBlocks() : blocks;
    return blocks;
  }

  private StaleDma dma() {
    dma = dma == null ? new StaleDma() : dma;
    return dma;
  }

  private StaleRead reads() {
    reads = reads == null ? new StaleRead() : reads;
    return reads;
  }

  /** The first thousand violations, and the first of any other kind after those. */
  public List<Violation> violations() {
    return log.violations;
  }

  public long violationCount() {
    return log.count;
  }

  public List<String> warnings() {
    return log.warnings;
  }

  public Operations operations() {
    return operations;
  }
}
