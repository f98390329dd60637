package lnetlab.lnet;

import java.util.List;
import java.util.Set;
import lnetlab.core.state.Constant;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.Tunables;
import lnetlab.release.Change;
import lnetlab.release.Release;
import org.jspecify.annotations.Nullable;

/**
 * All that LNet knows when a node boots.
 *
 * @param asked the drivers' settings as the scenario gives them
 * @param responseTimeout how long it waits for an ACK or a REPLY, or 0 if the scenario does not say
 * @param site its configuration, or null for a node with one {@code nid}
 */
public record LnetPlan(
    Release release,
    Set<LnetFix> fixes,
    Set<Change> changes,
    Features features,
    List<InterfacePlan> interfaces,
    Tunables asked,
    long responseTimeout,
    @Nullable SitePlan site)
    implements Constant {}
