package lnetlab.node.actor;

import java.util.ArrayList;
import java.util.List;
import lnetlab.core.state.State;
import lnetlab.host.WindowedNode;
import lnetlab.kernel.FailLoc;

/**
 * The ports of a part in an actor of its own. They gather the calls of each turn for its answer.
 */
final class ActorPorts extends MailedPorts {
  private final List<Call> calls = new ArrayList<>();
  private WindowedNode.Moment moment =
      new WindowedNode.Moment(0, 0, 0, false, false, FailLoc.UNSET);
  private FailLoc failLoc = FailLoc.UNSET;
  private boolean hadDetail;

  ActorPorts(int ni) {
    super(ni);
  }

  NodeActor.Answer takeTurn(Call call, WindowedNode.Moment at, State part) {
    moment = at;
    failLoc = at.failLoc();
    hadDetail = false;
    calls.clear();
    call.makeOn(part);
    return new NodeActor.Answer(List.copyOf(calls), failLoc, hadDetail);
  }

  @Override
  void post(Call call) {
    calls.add(call);
  }

  @Override
  public long now() {
    return moment.now();
  }

  @Override
  public boolean mayStall() {
    return moment.mayStall();
  }

  @Override
  public boolean wantsDetail() {
    hadDetail = true;
    return moment.detailed();
  }

  @Override
  public FailLoc failLoc() {
    return failLoc;
  }

  @Override
  public void setFailLoc(FailLoc changed) {
    failLoc = changed;
  }

  @Override
  public FailLoc.Hit hit(boolean selected) {
    return failLoc.hit(selected, moment.seed(), moment.node());
  }
}
