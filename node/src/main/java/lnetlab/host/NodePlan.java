package lnetlab.host;

import java.util.List;
import java.util.stream.IntStream;
import lnetlab.app.lnetctl.CommandPlan;
import lnetlab.app.workload.Payload;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.Directory;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.state.Constant;
import lnetlab.kernel.HostFault;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.Tunables;
import lnetlab.lnet.Features;
import lnetlab.lnet.LnetFix;
import lnetlab.lnet.LnetPlan;
import lnetlab.lnet.MatchEntry;
import lnetlab.lnet.Settings;
import lnetlab.lnet.SitePlan;
import lnetlab.memory.MemoryPlan;
import lnetlab.net.Links;
import lnetlab.release.Build;
import lnetlab.release.Release;
import lnetlab.rpc.FilePlan;
import lnetlab.rpc.FileSettings;
import org.jspecify.annotations.Nullable;

/**
 * All that one node needs to know of a scenario.
 *
 * @param workDelay how long the host takes to get to a completion or to queued work
 * @param cancelDelay how long a cancel takes to have effect
 * @param buffers the buffers that the scenario posts on it by name of portal and match bits
 * @param memory its processes, if it has any
 * @param site how LNet is configured, or null for a node with one {@code nid}
 */
public record NodePlan(
    int node,
    long seed,
    Directory directory,
    Software software,
    int endpoints,
    Links links,
    long workDelay,
    long cancelDelay,
    Payload payload,
    FilePlan files,
    List<MatchEntry> buffers,
    List<StreamPlan> streams,
    List<HostFault> faults,
    @Nullable MemoryPlan memory,
    @Nullable SitePlan site,
    List<CommandPlan> commands)
    implements Constant {
  /** The same node with other software. */
  public NodePlan running(Software other) {
    return new NodePlan(
        node,
        seed,
        directory,
        other,
        endpoints,
        links,
        workDelay,
        cancelDelay,
        payload,
        files,
        buffers,
        streams,
        faults,
        memory,
        site,
        commands);
  }

  public NodePlan withFaults(List<HostFault> other) {
    return new NodePlan(
        node,
        seed,
        directory,
        software,
        endpoints,
        links,
        workDelay,
        cancelDelay,
        payload,
        files,
        buffers,
        streams,
        other,
        memory,
        site,
        commands);
  }

  /** Its NIDs, the primary first. */
  public List<Nid> nids() {
    return directory.byNode().get(node);
  }

  /** The driver of each of its NIDs. */
  public List<Driver> drivers() {
    return nids().stream().map(nid -> Drivers.of(nid.net())).toList();
  }

  /** What its driver is given on a net, before it clamps that. */
  public Tunables askedOn(Net net) {
    Driver driver = Drivers.of(net);
    Release release = software.build().release();
    int derived =
        site != null && driver.derivesTimeout(release)
            ? Settings.atBoot(release, site).derivedLndTimeout()
            : 0;
    Tunables ofNet = site == null ? Tunables.UNSET : site.tunablesOn(net);
    return ofNet
        .orElse(software.tunables())
        .orElse(new Tunables(derived, 0, 0))
        .orElse(driver.defaults(release));
  }

  /** The parameters of file I/O that it boots with. */
  public FileSettings fileSettings() {
    return FileSettings.of(software.build().release(), files.settings());
  }

  LnetPlan lnet(List<InterfacePlan> interfaces) {
    Build build = software.build();
    return new LnetPlan(
        build.release(),
        build.fixesOf(LnetFix.class),
        build.changes(),
        site == null ? Features.NONE : Features.ALL,
        interfaces,
        software.tunables(),
        software.responseTimeout(),
        site);
  }

  public List<InterfacePlan> interfaces(int boot) {
    List<Nid> nids = nids();
    return IntStream.range(0, nids.size())
        .mapToObj(
            ni ->
                new InterfacePlan(
                    InterfaceId.of(node, ni),
                    directory,
                    software.build(),
                    Drivers.of(nids.get(ni).net()).clamped(askedOn(nids.get(ni).net())),
                    endpoints,
                    seed,
                    boot,
                    workDelay))
        .toList();
  }
}
