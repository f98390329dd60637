package lnetlab.host;

import static java.util.Objects.requireNonNull;

import lnetlab.app.workload.Workload;
import lnetlab.core.state.Cache;
import lnetlab.core.state.CopyOnWrite;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.BufferOwner;
import lnetlab.kernel.Health;
import lnetlab.lnd.Effects;
import lnetlab.lnd.NodeEvent;
import lnetlab.lnet.Lnet;
import lnetlab.net.Content;
import org.jspecify.annotations.Nullable;

/**
 * A node's way to LNet and its users. Most steps stay in the NIC or the driver, so a search copies
 * and hashes these layers only when a step reaches them.
 */
final class UpperLayers implements State, BufferOwner {
  private final CopyOnWrite<Applications> applications;
  @Cache private @Nullable Effects out;

  UpperLayers(Applications applications) {
    this.applications = new CopyOnWrite<>(applications);
  }

  /** Takes the buffer for the effects of this step. */
  void sendThrough(Effects effects) {
    out = effects;
  }

  Applications applications() {
    Applications own = applications.own();
    own.lnet().sendThrough(requireNonNull(out));
    return own;
  }

  Lnet lnet() {
    return applications().lnet();
  }

  /** For questions whose answers change nothing. */
  Applications unchanged() {
    return applications.read();
  }

  void plan(NodePlan longer) {
    applications.own().plan(longer);
  }

  /** An LNet on one wire has no use for a driver's reports. */
  void onNotify(int ni, NodeEvent.Notify report) {
    if (unchanged().lnet().isSite()) {
      lnet().onNotify(ni, report);
    }
  }

  long nextTimer() {
    return Math.min(unchanged().lnet().nextTimer(), unchanged().nextTimer());
  }

  /** On one wire, most alarms are for a driver alone. */
  void onAlarm() {
    if (unchanged().lnet().isSite() || nextTimer() != Time.NEVER) {
      lnet().onAlarm();
      applications().onAlarm();
    }
  }

  /** A plain buffer keeps no data, so to read or write one changes nothing here. */
  private BufferOwner ownerOf(Buffer buffer) {
    return buffer instanceof Workload.Plain ? unchanged() : lnet();
  }

  @Override
  public Content read(Buffer buffer) {
    return ownerOf(buffer).read(buffer);
  }

  @Override
  public void write(Buffer buffer, Content content) {
    ownerOf(buffer).write(buffer, content);
  }

  @Override
  public void ended(Buffer buffer, int status, Health health) {
    lnet().ended(buffer, status, health);
  }

  @Override
  public void served(Buffer buffer, int status) {
    lnet().served(buffer, status);
  }
}
