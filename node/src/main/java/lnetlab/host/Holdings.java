package lnetlab.host;

import java.util.List;
import lnetlab.kernel.HostFact;
import lnetlab.lnd.DriverView;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.Standing;
import lnetlab.nic.Nic;

/** What a node has under way, in the words of a survey and of the audit at a run's end. */
record Holdings(DriverView drivers, List<Nic> nics, Applications applications) {
  Survey.Answer answer() {
    Lnet lnet = applications.lnet();
    Standing standing = Standing.of(lnet);
    return new Survey.Answer(
        activity(lnet, standing), applications.lastPlanned(), lnet.routes().round(), standing);
  }

  private Survey.Activity activity(Lnet lnet, Standing standing) {
    boolean transfers = transfersOfOperations() > 0;
    if (nics.stream()
        .anyMatch(
            nic ->
                nic.holds(packet -> !packet.op().isNone())
                    || (transfers && nic.awaitsReceipts()))) {
      return Survey.Activity.CARRYING;
    } else if (transfers
        || applications.isBusy()
        || !standing.refusals().isEmpty()
        || Standing.isBusy(lnet)) {
      return Survey.Activity.UNFINISHED;
    }
    return Standing.isChecking(lnet)
            || nics.stream().anyMatch(nic -> nic.awaitsReceipts() || nic.holds(packet -> true))
        ? Survey.Activity.CHECKING
        : Survey.Activity.NONE;
  }

  private int transfersOfOperations() {
    return (int) drivers.transactions().stream().filter(each -> !each.op().isNone()).count();
  }

  /** At a site, LNet's own messages may be in flight at the end, so only operations count. */
  HostFact.Audited audit(boolean atSite) {
    if (atSite) {
      return new HostFact.Audited(transfersOfOperations(), 0, 0, 0, applications.blockedThreads());
    }
    int keys = 0;
    for (DriverView.KeysView used : drivers.keys()) {
      keys += used.keys().length;
    }
    int receives = 0;
    for (Nic nic : nics) {
      receives += nic.postedReceives();
    }
    return new HostFact.Audited(
        drivers.transactions().size(),
        keys,
        receives,
        applications.lnet().creditsTaken(),
        applications.blockedThreads());
  }
}
