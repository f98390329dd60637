package lnetlab.host;

import java.util.List;
import lnetlab.kernel.HostFact;
import lnetlab.lnd.DriverView;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.PathStatus;
import lnetlab.nic.Nic;

/** What a node has under way, in the words of a survey and of the audit at a run's end. */
record Holdings(DriverView drivers, List<Nic> nics, Applications applications) {
  IdleCheck.Answer answer() {
    Lnet lnet = applications.lnet();
    PathStatus standing = PathStatus.of(lnet);
    return new IdleCheck.Answer(
        activity(lnet, standing), applications.lastPlanned(), applications.round(), standing);
  }

  private IdleCheck.Activity activity(Lnet lnet, PathStatus standing) {
    boolean transfers = transfersOfOperations() > 0;
    if (nics.stream()
        .anyMatch(
            nic ->
                nic.holds(packet -> !packet.op().isNone())
                    || (transfers && nic.awaitsReceipts()))) {
      return IdleCheck.Activity.CARRYING;
    } else if (transfers
        || applications.isBusy()
        || !standing.refusals().isEmpty()
        || PathStatus.isBusy(lnet)) {
      return IdleCheck.Activity.UNFINISHED;
    }
    return PathStatus.isChecking(lnet)
            || nics.stream().anyMatch(nic -> nic.awaitsReceipts() || nic.holds(packet -> true))
        ? IdleCheck.Activity.CHECKING
        : IdleCheck.Activity.NONE;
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
