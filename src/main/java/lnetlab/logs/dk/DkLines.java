package lnetlab.logs.dk;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.history.Fact;
import lnetlab.core.history.History;
import lnetlab.core.time.Time;
import lnetlab.host.NodePlan;
import lnetlab.host.RunFact;
import lnetlab.lnd.Driver;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnet.LnetFact;
import lnetlab.logs.DriverLog;
import lnetlab.logs.DriverLogWriter;
import lnetlab.logs.lnet.LnetLog;
import lnetlab.release.Release;
import lnetlab.rpc.FileFact;
import lnetlab.rpc.RpcFact;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/**
 * Spells a history as {@code lctl dk} would, in the form of each node's release. It tells only what
 * the real code could: nothing here names an operation.
 */
public final class DkLines implements History {

  // Lustre's subsystems.
  private static final int UNDEFINED = 0x1;
  private static final int CLASS = 0x20;
  private static final int RPC = 0x100;
  private static final int LNET = 0x400;
  private static final int LND = 0x800;

  /** Takes each line, with the fact that it tells. A periodic summary has none. */
  @FunctionalInterface
  public interface Sink {
    void line(int node, @Nullable Fact fact, String text);
  }

  private final Scenario scenario;
  private final Sink sink;

  private final RpcLog rpc;

  private final Map<Integer, List<DriverLog>> drivers = new HashMap<>();

  private final Map<Integer, LnetLog> cores = new HashMap<>();

  /**
   * The nodes that have logged. dk marks a first line, which shows that none before it was lost.
   */
  private final Set<Integer> started = new HashSet<>();

  public DkLines(Scenario scenario, Sink sink) {
    this.scenario = scenario;
    this.sink = sink;
    rpc = new RpcLog(scenario);
  }

  @Override
  public void add(long time, int node, Fact fact) {
    LnetLog core = cores.get(node);
    if (core != null) {
      core.catchUp(time, due -> linesOf(LNET, due, node, null));
    }
    if (fact instanceof RunFact.PoweredOff) {
      cores.remove(node);
    } else if (fact instanceof RunFact.Booted booted) {
      boot(time, node, booted);
      linesOf(UNDEFINED, time, node, fact)
          .add(
              DriverLog.Level.CONSOLE,
              "debug.c",
              "libcfs_debug_mark_buffer",
              "DEBUG MARKER: "
                  + scenario.nodes().nid(node)
                  + " boots "
                  + booted.release()
                  + " in lnetlab");
      addInterfaces(time, node, booted);
    } else if (fact instanceof DriverFact own) {
      requireNonNull(drivers.get(node)).get(own.ni()).add(own, linesOf(LND, time, node, fact));
    } else if (fact instanceof FileFact.ChecksumFailed failed) {
      rpc.add(failed, linesOf(CLASS, time, node, fact));
    } else if (fact instanceof RpcFact own) {
      rpc.add(time, node, own, linesOf(RPC, time, node, fact));
    } else if (fact instanceof LnetFact own) {
      requireNonNull(core).add(time, own, linesOf(LNET, time, node, fact));
    }
  }

  /** On a site, this is how a reader learns which NIDs a node has. */
  private void addInterfaces(long time, int node, RunFact.Booted booted) {
    NodePlan plan = scenario.plans().get(node);
    if (plan.site() == null) {
      return;
    }
    for (InterfacePlan added : plan.interfaces(booted.boot())) {
      linesOf(LNET, time, node, booted)
          .add(
              DriverLog.Level.CONSOLE_INFO,
              "api-ni.c",
              "lnet_startup_lndni",
              "Added LNI "
                  + plan.directory().nidOf(added.id())
                  + " ["
                  + added.tunables().peerCredits()
                  + "/"
                  + added.tunables().credits()
                  + "/0/180]");
    }
  }

  private void boot(long time, int node, RunFact.Booted booted) {
    NodePlan plan = scenario.plans().get(node);
    cores.put(
        node,
        new LnetLog(
            node, plan.directory(), Release.of(booted.release()), plan.site() != null, time));
    List<Driver> all = plan.drivers();
    drivers.put(
        node,
        IntStream.range(0, all.size())
            .mapToObj(
                ni ->
                    DriverLogWriter.of(
                        all.get(ni),
                        new DriverLog.Source(
                            InterfaceId.of(node, ni),
                            plan.directory(),
                            booted.boot(),
                            Release.of(booted.release()))))
            .toList());
  }

  /** The model has no CPU, thread or source line to name, so those fields are 0. */
  private DriverLog.Lines linesOf(int subsystem, long time, int node, @Nullable Fact fact) {
    return (level, file, function, text) -> {
      String micros = Long.toString(1_000_000 + time % Time.SECOND / Time.MICROSECOND).substring(1);
      sink.line(
          node,
          fact,
          HexFormat.of().toHexDigits(subsystem)
              + ":"
              + HexFormat.of().toHexDigits(level.mask())
              + (started.add(node) ? ":0.0F:" : ":0.0:")
              + (Time.EPOCH_SECONDS + time / Time.SECOND)
              + "."
              + micros
              + ":0:0:0:("
              + file
              + ":0:"
              + function
              + "()) "
              + text);
    };
  }
}
