package lnetlab.lnet;

import java.util.ArrayList;
import java.util.List;
import lnetlab.core.address.Net;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import org.jspecify.annotations.Nullable;

/** What a node keeps about a peer that its routes lead through. */
final class Gateway implements State {
  /** When the gateway is next checked on one net. */
  record Check(Net net, @PointInTime(expires = true) long due) {}

  final List<Check> checks = new ArrayList<>(1);
  final List<Route> routes = new ArrayList<>(1);
  boolean alive;

  /** The net of the check that is under way, or of the last one. */
  @Nullable Net checkedNet;

  Gateway(boolean alive) {
    this.alive = alive;
  }

  /** A net that was never checked is due at once. */
  long due(Net net) {
    for (Check check : checks) {
      if (check.net().equals(net)) {
        return check.due();
      }
    }
    return 0;
  }

  void onCheck(Net net, long next) {
    checkedNet = net;
    checks.removeIf(check -> check.net().equals(net));
    checks.add(new Check(net, next));
  }

  void putOffUntil(long time) {
    for (int i = 0; i < checks.size(); i++) {
      if (checks.get(i).due() < time) {
        checks.set(i, new Check(checks.get(i).net(), time));
      }
    }
  }
}
