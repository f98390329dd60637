package lnetlab.check;

import java.util.Comparator;
import java.util.Optional;
import lnetlab.core.address.OpId;
import lnetlab.host.RunFact;
import lnetlab.io.Names;
import lnetlab.kernel.HostFact;
import lnetlab.result.ViolationKind;
import org.jspecify.annotations.Nullable;

/** With nothing left to do, a running node has finished everything and holds nothing. */
final class Leftovers {
  private Leftovers() {}

  static void check(
      HostFact.Audited audit, Operations operations, @Nullable Unrecovered site, ViolationLog log) {
    for (Operations.Entry state : operations.openOn(log.node)) {
      if (site != null && site.excusesHang(state.op(), log)) {
        continue;
      }
      log.violation(
          ViolationKind.HANG,
          state.op(),
          OpId.NONE,
          log.name(state.op())
              + (site == null
                  ? " never ended, and nothing is left that could end it"
                  : " had not ended when the time to settle ran out"));
    }
    if (audit.threads() > 0) {
      log.violation(
          ViolationKind.HANG,
          OpId.NONE,
          OpId.NONE,
          log.nodeName() + " has " + Names.count(audit.threads(), "thread") + " blocked for good");
    }
    if (site != null) {
      site.check(log);
    }
    if (audit.transactions() + audit.keys() + audit.receives() + audit.credits() > 0
        && (site == null || !site.isDisturbed(log))) {
      log.violation(
          ViolationKind.LEAK,
          OpId.NONE,
          OpId.NONE,
          log.nodeName()
              + " still holds "
              + Names.count(audit.transactions(), "transaction")
              + ", "
              + Names.count(audit.keys(), "key")
              + ", "
              + Names.count(audit.receives(), "receive")
              + " and "
              + Names.count(audit.credits(), "credit"));
    }
  }

  /** A loop is put down to the oldest operation that waits, if any does. */
  static void check(RunFact.Looping looping, Operations operations, ViolationLog log) {
    Optional<Operations.Entry> waiting =
        operations.allOpen().min(Comparator.comparing(Operations.Entry::op));
    log.node = waiting.map(Operations.Entry::initiator).orElse(0);
    log.violation(
        ViolationKind.HANG,
        waiting.map(Operations.Entry::op).orElse(OpId.NONE),
        OpId.NONE,
        "%s, since this loop goes on for ever: %s"
            .formatted(
                waiting
                    .map(state -> log.name(state.op()) + " never ends")
                    .orElse("the run never ends"),
                looping.loop()));
  }
}
