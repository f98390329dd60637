package lnetlab.lnd;

import java.util.List;
import lnetlab.net.PacketKind;
import lnetlab.release.Release;

/**
 * Stands in for a driver that is not modelled. It gives LNet a reliable wire with a timeout, and
 * nothing else.
 */
public record GenericDriver(String netType) implements Driver {
  /** Its one packet, which holds a whole message. */
  public enum Whole implements PacketKind {
    MESSAGE;

    @Override
    public Purpose purpose() {
      return Purpose.REQUEST;
    }

    @Override
    public String toString() {
      return "message";
    }
  }

  @Override
  public String name() {
    return netType + "lnd";
  }

  @Override
  public Lnd create(InterfacePlan plan, Ports ports) {
    return new GenericLnd(plan, ports);
  }

  @Override
  public List<Release> releases() {
    return List.of(Release.V2_15_8, Release.DEFAULT);
  }

  @Override
  public Tunables defaults(Release release) {
    return new Tunables(50, 256, 8);
  }

  @Override
  public boolean reportsLinkState() {
    return false;
  }

  @Override
  public List<Whole> packets() {
    return List.of(Whole.MESSAGE);
  }

  @Override
  public boolean isBulk(int size) {
    return false;
  }

  @Override
  public List<String> assumptions() {
    return List.of(
        "the driver of "
            + netType
            + " is not modelled, so a generic driver stands in for it: LNet's routing, health and credits are modelled, but the real driver's connections, handshakes, link events, own timeouts and bugs are not");
  }
}
