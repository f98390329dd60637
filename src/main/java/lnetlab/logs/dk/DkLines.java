package lnetlab.logs.dk;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import lnetlab.app.files.FileFact;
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
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/**
 * Spells a history as {@code lctl dk} would, in the form of each node's release. It tells only what
 * the real code could: nothing here names an operation.
 */
public final class DkLines implements History {
  /** Where virtual time 0 lies on the logs' clock: November 2023. */
  public static final long EPOCH_SECONDS = 1_700_000_000;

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

  /** Then a resend names the next server, and no fact names the one that timed out. */
  private final boolean failsOver;

  private final Map<Integer, List<DriverLog>> drivers = new HashMap<>();

  private final Map<Integer, LnetLog> cores = new HashMap<>();

  /**
   * The nodes that have logged. dk marks a first line, which shows that none before it was lost.
   */
  private final Set<Integer> started = new HashSet<>();

  public DkLines(Scenario scenario, Sink sink) {
    this.scenario = scenario;
    this.sink = sink;
    failsOver =
        scenario.file().workload().stream().anyMatch(op -> !op.fileIo().failover().isEmpty());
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
      linesOf(CLASS, time, node, fact)
          .add(
              DriverLog.Level.CONSOLE_ERROR,
              "tgt_handler.c",
              "tgt_warn_on_cksum",
              checksumLine(failed));
    } else if (fact instanceof FileFact.Resent resent
        && !resent.badChecksum()
        && !failsOver
        && scenario.nodes().isSite(node)) {
      linesOf(RPC, time, node, fact)
          .add(
              DriverLog.Level.WARNING,
              "client.c",
              "ptlrpc_expire_one_request",
              expiryLine(time, node, resent.server()));
    } else if (fact instanceof LnetFact own) {
      requireNonNull(core).add(time, own, linesOf(LNET, time, node, fact));
    }
  }

  /** The model has no requests to dump, so all but the times and the server is made up. */
  private String expiryLine(long time, int node, int server) {
    long sent =
        EPOCH_SECONDS
            + Math.max(0, time - scenario.plans().get(node).files().timeout()) / Time.SECOND;
    return String.format(
        Locale.ROOT,
        "@@@ Request sent has timed out for slow reply: [sent %d/real %d]  req@0000000000000000 x0/t0(0) o4->lnetlab-OST0000-osc@%s:6/4 lens 488/448 e 0 to 1 dl %d ref 2 fl Rpc:XQr/0/ffffffff rc 0/-1",
        sent,
        sent,
        scenario.nodes().nid(server),
        EPOCH_SECONDS + time / Time.SECOND);
  }

  /** The model has no targets or inodes, so their names are made from the file's number. */
  private static String checksumLine(FileFact.ChecksumFailed failed) {
    long start = (long) failed.block() * failed.size();
    return String.format(
        Locale.ROOT,
        "lnetlab-OST0000: BAD WRITE CHECKSUM: from 12345-%s inode [0x200000401:0x%x:0x0] object 0x0:%d extent [%d-%d]: client csum %x, server csum %x",
        failed.from(),
        failed.file() + 1,
        failed.file() + 1,
        start,
        start + Math.max(0, failed.size() - 1),
        (int) (failed.clientSum() >>> 32),
        (int) (failed.serverSum() >>> 32));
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
              + (EPOCH_SECONDS + time / Time.SECOND)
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
