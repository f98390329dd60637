package lnetlab.host;

import lnetlab.app.workload.Workload;
import lnetlab.core.address.Nid;
import lnetlab.core.state.CopyOnWrite;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.BufferOwner;
import lnetlab.lnet.Lnet;
import lnetlab.net.Content;

/**
 * A node's way to LNet and its users. Most steps stay in the NIC or the driver, so a search copies
 * and hashes these layers only when a step reaches them.
 */
final class UpperLayers implements State {
  private final CopyOnWrite<Applications> applications;

  UpperLayers(Applications applications) {
    this.applications = new CopyOnWrite<>(applications);
  }

  Applications applications() {
    return applications.own();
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
  void onReport(int ni, Nid peer, boolean alive, long second) {
    if (unchanged().lnet().features().health()) {
      lnet().onReport(ni, peer, alive, second);
    }
  }

  long nextTimer() {
    return Math.min(unchanged().lnet().nextTimer(), unchanged().nextTimer());
  }

  /** On one wire, most alarms are for a driver alone. */
  void onAlarm() {
    if (unchanged().lnet().features().health() || nextTimer() != Time.NEVER) {
      lnet().onAlarm();
      applications().onAlarm();
    }
  }

  /** A plain buffer keeps no data, so to read or write one changes nothing here. */
  private BufferOwner ownerOf(Buffer buffer) {
    return buffer instanceof Workload.Plain ? unchanged() : lnet();
  }

  Content read(Buffer buffer) {
    return ownerOf(buffer).read(buffer);
  }

  void write(Buffer buffer, Content content) {
    ownerOf(buffer).write(buffer, content);
  }
}
