package lnetlab.app.lnetctl;

import java.util.List;
import java.util.function.Predicate;
import lnetlab.core.address.Errno;
import lnetlab.lnd.Header;
import lnetlab.lnet.FaultRule;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.NidPattern;
import lnetlab.lnet.Tally;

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
    return Answer.listing(
        Layout.WIDE,
        "fault",
        lnet.control().rules().stream()
            .filter(rule -> ofKind.test(rule.spec()))
            .map(RuleCommands::describe)
            .toList());
  }

  private static boolean names(Request.Side asked, NidPattern rule) {
    return asked.equals(Request.Side.ANY) || asked.equals(rule);
  }

  private static Keys describe(FaultRule rule) {
    FaultRule.Spec spec = rule.spec();
    int types =
        (spec.types().isEmpty() ? TYPES : spec.types())
            .stream().mapToInt(type -> 1 << TYPES.indexOf(type)).reduce(0, (a, b) -> a | b);
    Keys keys =
        new Keys()
            .put("rule_type", spec.delays() ? "delay" : "drop")
            .quoted("fa_src", spec.source().toString())
            .quoted("fa_dst", spec.destination().toString())
            .put("fa_ptl_mask", spec.portals())
            .put("fa_msg_mask", types);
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
