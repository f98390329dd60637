package lnetlab.logs.dk;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.io.Names;
import lnetlab.logs.DriverLog;
import lnetlab.logs.DriverLog.Level;
import lnetlab.rpc.ClientId;
import lnetlab.rpc.FileFact;
import lnetlab.rpc.FilePlan;
import lnetlab.rpc.ImportState;
import lnetlab.rpc.Opcode;
import lnetlab.rpc.RpcFact;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/**
 * The console lines of Lustre's RPC layer. Addresses, UUIDs and inodes are made up, and repeats are
 * not thinned out.
 */
final class RpcLog {
  private static final String NO_ADDRESS = "0000000000000000";

  private record Pair(int client, int target) {}

  private final Scenario scenario;
  private final Map<Pair, ImportState> states = new HashMap<>();

  RpcLog(Scenario scenario) {
    this.scenario = scenario;
  }

  void add(long time, int node, RpcFact fact, DriverLog.Lines lines) {
    String target = nameOf(fact.target());
    if (fact instanceof RpcFact.StateEntered entered) {
      addState(states.put(new Pair(node, fact.target()), entered.state()), entered, lines);
    } else if (fact instanceof RpcFact.Expired expired && expired.opcode() != Opcode.CONNECT) {
      addExpiry(expired, lines);
    } else if (fact instanceof RpcFact.Refused refused
        && refused.opcode() != Opcode.PING
        && refused.opcode() != Opcode.CONNECT) {
      lines.add(
          Level.CONSOLE_ERROR,
          "client.c",
          "ptlrpc_check_status",
          String.format(
              Locale.ROOT,
              "%s: operation %s to node %s failed: rc = %d",
              oscOf(fact),
              refused.opcode().realName,
              refused.peer(),
              refused.status()));
    } else if (fact instanceof RpcFact.Discarded lost && lost.dirty()) {
      lines.add(
          Level.WARNING,
          "llite_lib.c",
          "ll_dirty_page_discard_warn",
          String.format(
              Locale.ROOT,
              "fs: dirty page discard: %s:/fs/fid: [0x200000401:0x%x:0x0]// may get corrupted (rc -5)",
              scenario.nodes().nid(fact.target()),
              lost.file() + 1));
    } else if (fact instanceof RpcFact.BulkFailed failed) {
      addBulk(time, failed, lines);
    } else if (fact instanceof RpcFact.Reconnected back) {
      lines.add(
          Level.CONSOLE,
          "ldlm_lib.c",
          "target_handle_reconnect",
          String.format(
              Locale.ROOT,
              "%s: Client %s (at %s) reconnecting",
              target,
              uuidOf(back.client()),
              back.peer()));
    } else if (fact instanceof RpcFact.Evicted evicted) {
      addEviction(time, evicted, lines);
    } else if (fact instanceof RpcFact.RecoveryBegan began) {
      lines.add(
          Level.CONSOLE,
          "ldlm_lib.c",
          "target_start_recovery_timer",
          String.format(
              Locale.ROOT,
              "%s: Will be in recovery for at least %s, or until %d client%s",
              target,
              clock(began.window()),
              began.clients(),
              began.clients() == 1 ? " reconnects" : "s reconnect"));
    } else if (fact instanceof RpcFact.RecoveryEnded over) {
      lines.add(
          Level.CONSOLE_INFO,
          "ldlm_lib.c",
          "target_finish_recovery",
          String.format(
              Locale.ROOT,
              "%s: Recovery over after %s, of %d clients %d recovered and %d %s evicted.",
              target,
              clock(over.seconds()),
              over.recovered() + over.evicted(),
              over.recovered(),
              over.evicted(),
              over.evicted() == 1 ? "was" : "were"));
    }
  }

  private void addState(
      @Nullable ImportState before, RpcFact.StateEntered entered, DriverLog.Lines lines) {
    String target = nameOf(entered.target());
    if (before == ImportState.FULL && entered.state() == ImportState.DISCONN) {
      lines.add(
          Level.CONSOLE,
          "import.c",
          "ptlrpc_set_import_discon",
          String.format(
              Locale.ROOT,
              "%s: Connection to %s (at %s) was lost; in progress operations using this service will wait for recovery to complete",
              oscOf(entered),
              target,
              entered.peer()));
    } else if (entered.state() == ImportState.EVICTED) {
      lines.add(
          Level.CONSOLE_ERROR,
          "import.c",
          "ptlrpc_import_recovery_state_machine",
          String.format(
              Locale.ROOT,
              "%s: This client was evicted by %s; in progress operations using this service will fail.",
              oscOf(entered),
              target));
    } else if (before == ImportState.RECOVER) {
      lines.add(
          Level.CONSOLE_INFO,
          "import.c",
          "ptlrpc_import_recovery_state_machine",
          String.format(
              Locale.ROOT,
              "%s: Connection restored to %s (at %2$s)",
              oscOf(entered),
              entered.peer()));
    }
  }

  private void addExpiry(RpcFact.Expired expired, DriverLog.Lines lines) {
    String why =
        switch (expired.why()) {
          case SLOW_REPLY -> "timed out for slow reply";
          case SENT_DELAY -> "timed out for sent delay";
          case NETWORK_ERROR -> "failed due to network error";
        };
    Opcode opcode = expired.opcode();
    lines.add(
        Level.WARNING,
        "client.c",
        "ptlrpc_expire_one_request",
        String.format(
            Locale.ROOT,
            "@@@ Request sent has %s: [sent %d/real %d]  %s",
            why,
            clockAt(expired.sent()),
            expired.why() == RpcFact.Expiry.SENT_DELAY ? 0 : clockAt(expired.sent()),
            dump(
                expired.xid(),
                opcode,
                opcode == Opcode.CALLBACK ? nameOf(expired.target()) : oscOf(expired),
                expired.peer(),
                expired.deadline())));
  }

  private void addBulk(long time, RpcFact.BulkFailed failed, DriverLog.Lines lines) {
    String what =
        switch (failed.why()) {
          case TIMEOUT ->
              String.format(
                  Locale.ROOT,
                  "timeout on bulk %s after %d+%ds",
                  failed.opcode(),
                  failed.seconds(),
                  clockAt(time));
          case NETWORK_ERROR -> "network error on bulk " + failed.opcode();
          case RECONNECT -> "Reconnect on bulk " + failed.opcode();
          case EVICTION -> "Eviction on bulk " + failed.opcode();
        };
    lines.add(
        Level.ERROR,
        "ldlm_lib.c",
        "target_bulk_io",
        "@@@ "
            + what
            + "  "
            + dump(failed.xid(), failed.opcode(), uuidOf(failed.client()), failed.peer(), time));
    lines.add(
        Level.CONSOLE,
        "tgt_handler.c",
        "tgt_brw_" + Names.of(failed.opcode()),
        String.format(
            Locale.ROOT,
            "%s: Bulk IO %s error with %s (at %s), client will retry: rc = %d",
            nameOf(failed.target()),
            Names.of(failed.opcode()),
            uuidOf(failed.client()),
            failed.peer(),
            (failed.why() == RpcFact.BulkEnd.EVICTION ? Errno.ENOTCONN : Errno.ETIMEDOUT)
                .status()));
  }

  private void addEviction(long time, RpcFact.Evicted evicted, DriverLog.Lines lines) {
    String target = nameOf(evicted.target());
    long waited = (time - evicted.since()) / Time.SECOND;
    if (evicted.timer() == RpcFact.Timer.PING) {
      lines.add(
          Level.CONSOLE,
          "pinger.c",
          "ping_evictor_main",
          String.format(
              Locale.ROOT,
              "%s: haven't heard from client %s (at %s) in %d seconds. I think it's dead, and I am evicting it. exp %s, cur %d deadline %d last %d",
              target,
              uuidOf(evicted.client()),
              evicted.peer(),
              waited,
              NO_ADDRESS,
              clockAt(time),
              clockAt(evicted.since()) + evicted.allowed(),
              clockAt(evicted.since())));
    } else if (evicted.timer() == RpcFact.Timer.RECOVERY) {
      lines.add(
          Level.CONSOLE,
          "ldlm_lib.c",
          "target_recovery_overseer",
          target + ": recovery is timed out, evict stale exports");
    } else {
      if (!evicted.answered()) {
        lines.add(
            Level.ERROR,
            "ldlm_lockd.c",
            "ldlm_handle_ast_error",
            String.format(
                Locale.ROOT,
                "### client (nid %s) failed to reply to blocking AST (req@%s x0 status 0 rc -110), evict it ns: filter-%s_UUID",
                evicted.peer(),
                NO_ADDRESS,
                target));
        lines.add(
            Level.CONSOLE_ERROR,
            "ldlm_lockd.c",
            "ldlm_failed_ast",
            String.format(
                Locale.ROOT,
                "%s: A client on nid %s was evicted due to a lock blocking callback time out: rc -110",
                target,
                evicted.peer()));
      }
      lines.add(
          Level.ERROR,
          "ldlm_lockd.c",
          "expired_lock_main",
          String.format(
              Locale.ROOT,
              "### lock callback timer expired after %ds: evicting client at %s  ns: filter-%s_UUID",
              waited,
              evicted.peer(),
              target));
    }
  }

  void add(FileFact.ChecksumFailed failed, DriverLog.Lines lines) {
    long start = (long) failed.block() * failed.size();
    lines.add(
        Level.CONSOLE_ERROR,
        "tgt_handler.c",
        "tgt_warn_on_cksum",
        String.format(
            Locale.ROOT,
            "%s: BAD WRITE CHECKSUM: from 12345-%s inode [0x200000401:0x%x:0x0] object 0x0:%d extent [%d-%d]: client csum %x, server csum %x",
            nameOf(failed.target()),
            failed.from(),
            failed.file() + 1,
            failed.file() + 1,
            start,
            start + Math.max(0, failed.size() - 1),
            (int) (failed.clientSum() >>> 32),
            (int) (failed.serverSum() >>> 32)));
  }

  private static String dump(long xid, Opcode opcode, String name, Nid peer, long deadline) {
    return String.format(
        Locale.ROOT,
        "req@%s x%d/t0(0) o%d->%s@%s:%d/%d lens 488/448 e 0 to 1 dl %d ref 2 fl Rpc:XQr/0/ffffffff rc 0/-1",
        NO_ADDRESS,
        xid,
        opcode.number,
        name,
        peer,
        opcode.portal,
        opcode.replyPortal,
        clockAt(deadline));
  }

  private String nameOf(int target) {
    return FilePlan.nameOf(scenario.target(target).index());
  }

  private String oscOf(RpcFact fact) {
    return FilePlan.oscOf(scenario.target(fact.target()).index());
  }

  private static String uuidOf(ClientId client) {
    return String.format(
        Locale.ROOT, "%08x-%04x-4000-8000-000000000000", client.node(), client.boot());
  }

  private static long clockAt(long time) {
    return Time.EPOCH_SECONDS + time / Time.SECOND;
  }

  private static String clock(int seconds) {
    return String.format(Locale.ROOT, "%d:%02d", seconds / 60, seconds % 60);
  }
}
