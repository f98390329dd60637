package lnetlab.net;

import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.OpSelector;
import lnetlab.core.time.Span;

/**
 * Makes the links of some interfaces worse in both directions. A setting of 0 changes nothing.
 *
 * @param loss the odds that a packet or its acknowledgement is lost, and must be sent again
 */
public record Degradation(
    int number, Span span, Side links, long latency, long bandwidth, double loss)
    implements Selective {
  @Override
  public OpSelector op() {
    return OpSelector.ANY;
  }

  public boolean liesBetween(InterfaceId one, InterfaceId other) {
    return !one.equals(other) && (links.contains(one) || links.contains(other));
  }
}
