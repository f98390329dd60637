package lnetlab.engine.search;

import java.util.ArrayList;
import java.util.List;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.host.RunFact;
import lnetlab.nic.NicFact;

/** The tagged receives of operations that are posted, which a fault could strike. */
record PostedReceives(List<Receive> all) {
  static final PostedReceives NONE = new PostedReceives(List.of());

  private static final int ANY = -1;

  record Receive(int node, int tn, OpId op) {}

  PostedReceives after(int node, Fact fact) {
    if (fact instanceof NicFact.ReceivePosted posted && !posted.op().isNone()) {
      return new PostedReceives(Injection.plus(all, new Receive(node, posted.tn(), posted.op())));
    } else if (fact instanceof NicFact.ReceiveMatched matched) {
      return without(node, matched.tn());
    } else if (fact instanceof NicFact.ReceiveWithdrawn withdrawn) {
      return without(node, withdrawn.tn());
    }
    return fact instanceof RunFact.PoweredOff ? without(node, ANY) : this;
  }

  private PostedReceives without(int node, int tn) {
    List<Receive> left = new ArrayList<>(all);
    left.removeIf(receive -> receive.node() == node && (tn == ANY || receive.tn() == tn));
    return new PostedReceives(left);
  }
}
