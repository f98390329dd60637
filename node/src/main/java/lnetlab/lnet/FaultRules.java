package lnetlab.lnet;

import java.util.function.Predicate;
import lnetlab.core.time.Time;
import lnetlab.kernel.Health;
import lnetlab.lnd.Envelope;
import lnetlab.lnd.FailPoint;
import org.jspecify.annotations.Nullable;

/** Tries the drop and delay rules on a message, the newest first. */
record FaultRules(Lnet lnet) {
  /** The one injection point of the core that is modelled. */
  private enum Point implements FailPoint {
    DELAY_MSG_FORWARD;

    @Override
    public int code() {
      return 0xE002;
    }

    @Override
    public String prefix() {
      return "CFS_FAIL_";
    }

    @Override
    public boolean isRoutine() {
      return false;
    }
  }

  boolean dropsOnReceipt(Envelope envelope) {
    return lnet.hasRules()
        && strike(envelope, spec -> !spec.delays() && spec.errors().isEmpty()) != null;
  }

  /** The failure that the driver is to feign. */
  @Nullable Health errorOnSend(Envelope envelope) {
    FaultRule rule = lnet.hasRules() ? strike(envelope, spec -> !spec.errors().isEmpty()) : null;
    return rule == null
        ? null
        : rule.spec().errors().get((int) lnet.drawBelow(rule.spec().errors().size()));
  }

  /** Whether a rule now holds the message. */
  boolean delays(Message message) {
    if (!lnet.hasRules()
        || (message.arrival != null && lnet.drivers().fires(Point.DELAY_MSG_FORWARD, message.op))) {
      return false;
    }
    FaultRule rule = strike(message.envelope(), FaultRule.Spec::delays);
    if (rule != null) {
      long until = lnet.second() + rule.spec().latency() * Time.SECOND;
      rule.held.add(new FaultRule.Held(message.number, until));
      lnet.kernel().wakeAt(until);
      lnet.note(new LnetFact.Delayed(message.op, message.header.type(), rule.spec().latency()));
    }
    return rule != null;
  }

  private @Nullable FaultRule strike(Envelope envelope, Predicate<FaultRule.Spec> kind) {
    for (FaultRule rule : lnet.site().rules) {
      if (kind.test(rule.spec())
          && rule.spec().matches(envelope)
          && rule.strikes(envelope.header().type(), lnet.now(), lnet::drawBelow)) {
        return rule;
      }
    }
    return null;
  }

  long nextTimer() {
    long next = Time.NEVER;
    for (FaultRule rule : lnet.site().rules) {
      next = rule.held.isEmpty() ? next : Math.min(next, rule.held.element().until());
    }
    return next;
  }

  /** Lets the messages go that a rule holds no later than this. */
  void release(FaultRule rule, long time) {
    while (!rule.held.isEmpty() && rule.held.element().until() <= time) {
      Message message = lnet.messages().get(rule.held.remove().message());
      if (message.arrival == null) {
        lnet.sender().transmit(message);
      } else {
        lnet.receiver().accept(message);
      }
    }
  }
}
