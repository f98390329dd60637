package lnetlab.scenario.plan;

import lnetlab.core.address.OpSelector;
import lnetlab.lnd.OpEvent;

/**
 * A named time that comes some time after an event, and no sooner than the least latency.
 *
 * @param releases the fault that it ends or lets go of, or -1
 * @param place its file and line
 */
public record Trigger(
    int slot, OpSelector op, OpEvent event, long plus, int releases, String place) {}
