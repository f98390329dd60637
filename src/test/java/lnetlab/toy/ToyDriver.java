package lnetlab.toy;

import java.util.List;
import java.util.function.Function;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Id;
import lnetlab.kernel.Health;
import lnetlab.kernel.Slots;
import lnetlab.lnd.Completion;
import lnetlab.lnd.Driver;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.Envelope;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.Lnd;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.LnetPort;
import lnetlab.lnd.Ports;
import lnetlab.lnd.Tunables;
import lnetlab.logs.DriverLog;
import lnetlab.logs.DriverLogWriter;
import lnetlab.net.Body;
import lnetlab.net.Packet;
import lnetlab.net.PacketKind;
import lnetlab.release.Fix;
import lnetlab.release.Release;

/**
 * The least that a driver can be, with one flaw: it sends every message in one packet, and without
 * its fix it cannot cope with a send that fails. Only its own test registers it.
 */
public final class ToyDriver implements Driver, DriverLogWriter {
  enum ToyPacket implements PacketKind {
    PARCEL;

    @Override
    public Purpose purpose() {
      return Purpose.REQUEST;
    }

    @Override
    public String toString() {
      return "parcel";
    }
  }

  enum ToyFix implements Fix {
    REPORT_FAILURE;

    @Override
    public Origin origin() {
      return Origin.landed(toString(), "TOY-1", "9.1.0", "A send that fails is reported to LNet.");
    }

    @Override
    public String toString() {
      return "report-failure";
    }
  }

  record Parcel(Envelope envelope) implements Body {}

  @Id("toy-began")
  record Began(
      int ni,
      int tn,
      InterfaceId remote,
      OpId op,
      boolean initiator,
      String title,
      boolean isHandshake,
      boolean isBulk)
      implements DriverFact.Begun {}

  @Id("toy-panicked")
  record Panicked(int ni, int tn, OpId op, String kind) implements DriverFact.Broken {
    @Override
    public String message(String node, Function<OpId, String> names) {
      return node + " lost the parcel of " + names.apply(op);
    }
  }

  static final class Toy implements Lnd {
    private final InterfacePlan plan;
    private final Ports ports;
    private final Slots<LnetMessage> sends = new Slots<>();

    Toy(InterfacePlan plan, Ports ports) {
      this.ports = ports;
      this.plan = plan;
    }

    @Override
    public void send(LnetMessage message) {
      int number = sends.nextNumber();
      sends.add(message);
      InterfaceId to = plan.directory().find(message.hop());
      int size = message.envelope().payloadSize();
      ports.note(new Began(plan.ni(), number, to, message.op(), true, "PARCEL", false, false));
      Packet packet =
          new Packet(
              ToyPacket.PARCEL,
              plan.id(),
              to,
              0,
              0,
              plan.boot(),
              number,
              ports.now(),
              size,
              0,
              message.op(),
              new Parcel(message.envelope()),
              null);
      ports.nic().post(packet, size == 0 ? null : message.buffer());
    }

    @Override
    public void receive(int context, LnetMessage message) {
      ports.lnet().received(message, 0, Health.OK);
    }

    @Override
    public void complete(Completion completion) {
      if (completion instanceof Completion.Received received) {
        Packet packet = received.packet();
        Nid from = plan.directory().nidOf(packet.from());
        ports
            .lnet()
            .arrived(
                new LnetPort.Incoming(
                    0,
                    ((Parcel) packet.message()).envelope(),
                    from,
                    0,
                    packet.op(),
                    packet.data()));
      } else if (completion instanceof Completion.Done done) {
        LnetMessage message = sends.get(done.context());
        sends.remove(done.context());
        if (done.status() != 0 && !plan.build().has(ToyFix.REPORT_FAILURE)) {
          ports.node().halt(new Panicked(plan.ni(), done.context(), message.op(), "lbug"));
        } else {
          ports
              .lnet()
              .sent(message, done.status(), done.status() == 0 ? Health.OK : Health.REMOTE_ERROR);
        }
      }
    }
  }

  @Override
  public String name() {
    return "toy";
  }

  @Override
  public String netType() {
    return "toy";
  }

  @Override
  public Lnd create(InterfacePlan plan, Ports ports) {
    return new Toy(plan, ports);
  }

  @Override
  public List<Release> releases() {
    return List.of(Release.of("9.0.0"), Release.of("9.1.0"));
  }

  @Override
  public Tunables defaults(Release release) {
    return new Tunables(10, 8, 8);
  }

  @Override
  public List<ToyPacket> packets() {
    return List.of(ToyPacket.values());
  }

  @Override
  public boolean isBulk(int size) {
    return false;
  }

  @Override
  public List<ToyFix> fixes() {
    return List.of(ToyFix.values());
  }

  @Override
  public String driver() {
    return name();
  }

  @Override
  public DriverLog log(DriverLog.Source source) {
    return (fact, out) ->
        out.add(DriverLog.Level.DEBUG, "toy.c", "toy_event", fact.getClass().getSimpleName());
  }
}
