package lnetlab.app.lnetctl;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lnetlab.core.address.Errno;
import lnetlab.lnd.Header;
import lnetlab.lnet.FaultRule;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.NidPattern;
import lnetlab.lnet.Tally;
import lnetlab.release.Change;

/** Answers {@code lnetctl fault}, and {@code lctl}'s commands for drop and delay rules. */
record RuleCommands(Lnet lnet) {
  /** In the order of their bits in a rule's mask. */
  private static final List<Header.Type> TYPES =
      List.of(Header.Type.ACK, Header.Type.PUT, Header.Type.GET, Header.Type.REPLY);

  Answer answer(Request.OfRules request) {
    Predicate<FaultRule.Spec> ofKind =
        spec -> spec.delays() == (request.kind() == Request.RuleKind.DELAY);
    if (request instanceof Request.RuleAdd add) {
      long portals =
          add.portals().stream().mapToLong(portal -> 1L << portal).reduce(0, (a, b) -> a | b);
      int status =
          lnet.control()
              .addRule(
                  new FaultRule.Spec(
                      add.source(),
                      add.destination(),
                      add.types(),
                      portals,
                      add.rate(),
                      add.interval(),
                      add.latency(),
                      add.errors()));
      return Answer.unless(status, "add", "fault", Errors.textOf(status));
    } else if (request instanceof Request.RuleDel del) {
      int deleted =
          lnet.control()
              .deleteRules(
                  ofKind.and(
                      spec ->
                          names(del.source(), spec.source())
                              && names(del.destination(), spec.destination())));
      return Answer.unless(
          deleted == 0 ? Errno.ENOENT.status() : 0,
          "del",
          "fault",
          Errors.textOf(Errno.ENOENT.status()));
    } else if (request instanceof Request.RuleReset) {
      lnet.control().resetRules(ofKind);
      return Answer.SILENT;
    }
    List<FaultRule> rules =
        lnet.control().rules().stream().filter(rule -> ofKind.test(rule.spec())).toList();
    if (!((Request.RuleShow) request).plain()) {
      return Answer.listing(
          Layout.WIDE, "fault", rules.stream().map(RuleCommands::describe).toList());
    }
    // The tool's attempt over Netlink fails, and it keeps that error although the old way works.
    return Answer.plain(
            Stream.concat(
                    rules.stream().map(RuleCommands::line),
                    Stream.of("found total " + rules.size()))
                .toList())
        .exiting(lnet.has(Change.NETLINK_FAULTS) ? -Errno.EINVAL.status() : 0);
  }

  private static String line(FaultRule rule) {
    FaultRule.Spec spec = rule.spec();
    Tally struck = rule.struck();
    return "%s->%s (1/%d | %d%s) ptl %s, msg %x, %d/%d, PUT %d, ACK %d, GET %d, REP %d"
        .formatted(
            spec.source().toString().replace("*@", "255.255.255.255@"),
            spec.destination().toString().replace("*@", "255.255.255.255@"),
            spec.rate(),
            spec.interval(),
            spec.delays() ? ", latency " + spec.latency() : "",
            spec.portals() == 0 ? "0" : "0x" + Long.toHexString(spec.portals()),
            maskOf(spec),
            struck.of(Tally.Fate.DROPPED),
            rule.matched(),
            struck.of(Tally.Fate.DROPPED, Header.Type.PUT),
            struck.of(Tally.Fate.DROPPED, Header.Type.ACK),
            struck.of(Tally.Fate.DROPPED, Header.Type.GET),
            struck.of(Tally.Fate.DROPPED, Header.Type.REPLY));
  }

  private static int maskOf(FaultRule.Spec spec) {
    return (spec.types().isEmpty() ? TYPES : spec.types())
        .stream().mapToInt(type -> 1 << TYPES.indexOf(type)).reduce(0, (a, b) -> a | b);
  }

  private static boolean names(Request.Side asked, NidPattern rule) {
    return asked.equals(Request.Side.ANY) || asked.equals(rule);
  }

  private static Keys describe(FaultRule rule) {
    FaultRule.Spec spec = rule.spec();
    Keys keys =
        new Keys()
            .put("rule_type", spec.delays() ? "delay" : "drop")
            .quoted("fa_src", spec.source().toString())
            .quoted("fa_dst", spec.destination().toString())
            .put("fa_ptl_mask", spec.portals())
            .put("fa_msg_mask", maskOf(spec));
    Tally struck = rule.struck();
    if (spec.delays()) {
      keys.put("la_rate", spec.rate())
          .put("la_interval", spec.interval())
          .put("la_latency", spec.latency())
          .put("ls_delayed", struck.of(Tally.Fate.DROPPED));
    } else {
      keys.put("da_rate", spec.rate())
          .put("da_interval", spec.interval())
          .put("ds_dropped", struck.of(Tally.Fate.DROPPED));
    }
    return keys.put("fs_count", rule.matched())
        .put("fs_put", struck.of(Tally.Fate.DROPPED, Header.Type.PUT))
        .put("fs_ack", struck.of(Tally.Fate.DROPPED, Header.Type.ACK))
        .put("fs_get", struck.of(Tally.Fate.DROPPED, Header.Type.GET))
        .put("fs_reply", struck.of(Tally.Fate.DROPPED, Header.Type.REPLY));
  }
}
