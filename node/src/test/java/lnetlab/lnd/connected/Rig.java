package lnetlab.lnd.connected;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import lnetlab.core.address.Directory;
import lnetlab.core.address.Errno;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.time.Action;
import lnetlab.core.time.Agenda;
import lnetlab.core.time.Environment;
import lnetlab.core.time.Event;
import lnetlab.core.time.Hold;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Time;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.Durable;
import lnetlab.kernel.Health;
import lnetlab.kernel.HostChooser;
import lnetlab.kernel.Kernel;
import lnetlab.kernel.KernelState;
import lnetlab.lnd.Driver;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.DriverView;
import lnetlab.lnd.Envelope;
import lnetlab.lnd.Header;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.Lnd;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.LnetPort;
import lnetlab.lnd.NicPort;
import lnetlab.lnd.RecordingPorts;
import lnetlab.lnd.Tunables;
import lnetlab.net.Content;
import lnetlab.net.Delivery;
import lnetlab.net.FabricPlan;
import lnetlab.net.Link;
import lnetlab.net.Links;
import lnetlab.net.Packet;
import lnetlab.net.PacketKind;
import lnetlab.net.Port;
import lnetlab.net.Stage;
import lnetlab.net.Strike;
import lnetlab.nic.Nic;
import lnetlab.nic.NicFact;
import lnetlab.release.Build;
import lnetlab.release.Release;
import org.jspecify.annotations.Nullable;

/**
 * Two interfaces with their real drivers, NICs and ports. The test stands in for LNet, and says
 * what becomes of each packet.
 */
public final class Rig implements Environment {
  private record Plain(OpId op, int size) implements Buffer {}

  private record Wake() implements Action {}

  /** One interface. It lists how its messages ended as {@code number=status/health}. */
  public final class End extends RecordingPorts implements Nic.Memory, LnetPort {
    public final List<String> sent = new ArrayList<>();
    public final List<String> received = new ArrayList<>();
    public final List<Integer> arrived = new ArrayList<>();
    public final List<Integer> landed = new ArrayList<>();
    public final List<DriverFact> log = new ArrayList<>();
    public final List<Nid> reportedDown = new ArrayList<>();
    public final List<DriverView.Row> rows = new ArrayList<>();
    public final Nid nid;

    /** Whether LNet puts off its answers, as a router with no buffer does. */
    public boolean holding;

    public boolean matching = true;

    /** How many more PUTs LNet sends, each within the step in which another send ends. */
    public int followUps;

    /** When the latest send ended. */
    public long sentAt;

    private final int node;
    private final Port port;
    private final List<Incoming> held = new ArrayList<>();

    private Kernel kernel;
    private Nic nic;
    private Lnd lnd;
    private long timer;

    End(int node) {
      this.node = node;
      nid = directory.primaryOf(node);
      port =
          new Port(
              node,
              new FabricPlan(1, links, List.of(), List.of(), List.of()),
              Rig.this,
              (packet, stage, free) -> faults.apply(packet, stage));

      boot(0);
    }

    public <F extends DriverFact> List<F> noted(Class<F> type) {
      return log.stream().filter(type::isInstance).map(type::cast).toList();
    }

    private void boot(int boot) {
      InterfaceId id = InterfaceId.of(node, 0);
      kernel =
          new Kernel(
              node,
              new KernelState(node, boot, new Durable(Durable.Saved.NOTHING)),
              1,
              directory,
              Time.MICROSECOND,
              Rig.this,
              HostChooser.NONE);
      nic = new Nic(new Nic.Plan(id, links, 0, 1, Rig.this.driver), kernel, this);
      lnd =
          Rig.this.driver.create(
              new InterfacePlan(
                  id,
                  directory,
                  Build.of(release),
                  Rig.this.driver.defaults(release),
                  1,
                  1,
                  boot,
                  Time.MICROSECOND),
              this);
      timer = Time.NEVER;
      take(Lnd::start);
    }

    public void reboot() {
      agenda.removeIf(event -> Delivery.diesWith(node, event));
      held.clear();
      boot(kernel.boot() + 1);
    }

    public void put(End to, int size) {
      send(Header.Type.PUT, to.nid, size, null);
    }

    public void get(End from, int size) {
      send(Header.Type.GET, from.nid, size, null);
    }

    /** Messages are numbered from 1, across both ends. */
    public void send(Header.Type type, Nid to, int size, @Nullable Health simulated) {

      OpId op = new OpId(0, ++messages);
      Envelope envelope =
          new Envelope(
              new Header(type, 1, 0, size, 0),
              nid,
              to,
              0,
              type == Header.Type.GET && Rig.this.driver.isBulk(size));
      LnetMessage message =
          new LnetMessage(messages, envelope, to, 0, op, new Plain(op, size), simulated);
      take(own -> own.send(message));
    }

    public void release() {
      holding = false;
      List<Incoming> all = List.copyOf(held);
      held.clear();
      all.forEach(this::answer);
    }

    private void answer(Incoming each) {
      Buffer buffer = matching ? new Plain(each.op(), each.envelope().header().size()) : null;
      take(
          own ->
              own.receive(
                  each.context(),
                  new LnetMessage(
                      each.op().ordinal(), each.envelope(), each.hop(), 0, each.op(), buffer)));
    }

    public void setTimeout(int seconds) {
      take(own -> own.tune(new Tunables(seconds, 256, 8)));
    }

    /** The transfers and keys that it still holds. */
    public long leftovers() {
      rows.clear();
      take(Lnd::describe);
      return nic.postedReceives()
          + rows.stream().filter(DriverView.TransactionView.class::isInstance).count();
    }

    public void take(Consumer<Lnd> call) {
      kernel.advanceTo(now());
      call.accept(lnd);
    }

    @Override
    public long now() {
      return Rig.this.now;
    }

    @Override
    public NicPort nic() {
      return nic;
    }

    @Override
    public LnetPort lnet() {
      return this;
    }

    @Override
    protected void onAsked(Asked call) {
      switch (call.method()) {
        case "note" -> kernel.note((Fact) call.first());
        case "show" -> rows.add((DriverView.Row) call.first());
        case "setTimer" -> {
          timer = (Long) call.arguments().get(1);
          if (timer != Time.NEVER) {
            kernel.after(timer - now(), Hold.NONE, new Wake());
          }
        }
        default -> throw new AssertionError(call);
      }
    }

    @Override
    public void sent(LnetMessage message, int status, Health health) {
      sent.add(message.number() + "=" + status + "/" + health);
      sentAt = now();
      if (followUps > 0) {
        followUps--;
        send(Header.Type.PUT, message.hop(), 100, null);
      }
    }

    @Override
    public void received(LnetMessage message, int status, Health health) {
      received.add(message.number() + "=" + status + "/" + health);
    }

    @Override
    public void report(Nid peer, boolean alive, long second) {
      reportedDown.add(peer);
    }

    @Override
    public void arrived(Incoming message) {
      arrived.add(message.op().ordinal());
      if (holding) {
        held.add(message);
      } else {
        answer(message);
      }
    }

    private void step(Event event) {
      kernel.advanceTo(now());
      if (event.isOnPort()) {
        port.step(event);
      } else if (event.action() instanceof Delivery.Arrival arrival) {
        nic.onArrival(arrival);
      } else if (event.action() instanceof Delivery.Receipt receipt) {
        nic.onReceipt(receipt);
      } else if (event.action() instanceof Nic.Due due) {
        nic.onDue(due);
      } else if (event.action() instanceof Nic.Poll) {
        lnd.complete(nic.poll());
      } else if (timer <= now()) {
        timer = Time.NEVER;
        lnd.fire(new int[] {0});
      }
    }

    @Override
    public Content read(Buffer buffer) {
      return new Content(buffer.op(), buffer.size(), null, null);
    }

    @Override
    public void write(Buffer buffer, Content content) {
      assertThat(content.owner()).isEqualTo(buffer.op());
      assertThat(Stream.concat(sent.stream(), received.stream()))
          .as("a write into a buffer that LNet has back")
          .noneMatch(each -> each.startsWith(buffer.op().ordinal() + "="));
      landed.add(buffer.op().ordinal());
    }
  }

  public static final Strike LOSS = new Strike.Drop(Errno.EHOSTUNREACH.status(), NamedTimes.NONE);

  /** The end with the lower NID. */
  public final End a;

  public final End b;
  public final List<Fact> facts = new ArrayList<>();
  public BiFunction<Packet, Stage, @Nullable Strike> faults = (packet, stage) -> null;
  public long now;

  private final Driver driver;
  private final Release release = Release.DEFAULT;
  private final Directory directory;
  private final Links links;
  private final Agenda agenda = new Agenda();
  private int messages;

  public Rig(Driver driver, long jitter) {
    this.driver = driver;
    links =
        new Links(new Link(10 * Time.MICROSECOND, jitter, 0, 2 * Time.MINUTE, true, 0), List.of());
    directory = Directory.of(List.of(List.of(nid(1)), List.of(nid(2))));
    a = new End(0);
    b = new End(1);
  }

  public Nid nid(int host) {
    return Nid.parse("10.0.0." + host + "@" + driver.netType());
  }

  /** Connects the ends with a first message, which their lists then forget. */
  public void connect() {
    a.put(b, 1);
    run(1);
    assertThat(a.sent).containsExactly("1=0/OK");
    Stream.of(a.sent, b.arrived, b.received).forEach(List::clear);
  }

  public void cut() {
    faults = (packet, stage) -> LOSS;
  }

  public void heal() {
    faults = (packet, stage) -> null;
  }

  public void delay(PacketKind kind, long seconds) {
    faults =
        (packet, stage) ->
            packet.kind().equals(kind) && stage == Stage.WIRE
                ? new Strike.Delay(Hold.lasting(seconds * Time.SECOND))
                : null;
  }

  public void run(long seconds) {
    runFor(seconds * Time.SECOND);
  }

  public void runFor(long duration) {
    long until = now + duration;
    while (agenda.nextTime() <= until) {
      Event event = agenda.take();
      now = event.time();
      (event.node() == 0 ? a : b).step(event);
    }
    now = until;
  }

  public boolean isIdle() {
    return agenda.nextTime() == Time.NEVER;
  }

  public int messages() {
    return messages;
  }

  public long posted(PacketKind kind) {
    return facts.stream()
        .filter(fact -> fact instanceof NicFact.PacketPosted posted && posted.packet().equals(kind))
        .count();
  }

  @Override
  public void schedule(Event event) {
    agenda.add(event, NamedTimes.EMPTY);
  }

  @Override
  public NamedTimes namedTimes() {
    return NamedTimes.EMPTY;
  }

  @Override
  public void add(long time, int node, Fact fact) {
    facts.add(fact);
    if (fact instanceof DriverFact own) {
      End end = node == 0 ? a : b;
      end.log.add(own);
    }
  }
}
