package lnetlab.lnet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.history.FixReached;
import lnetlab.core.state.Cache;
import lnetlab.core.state.Draw;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.OnlyShown;
import lnetlab.core.state.Shared;
import lnetlab.core.time.Time;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.BufferOwner;
import lnetlab.kernel.Health;
import lnetlab.kernel.Kernel;
import lnetlab.kernel.Slots;
import lnetlab.lnd.Header;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.LnetPort;
import lnetlab.net.Content;
import lnetlab.release.Change;
import org.jspecify.annotations.Nullable;

/**
 * One node's LNet: its state, and the ways in. The rules are in records such as {@link Sender} and
 * {@link Discovery}, which hold nothing but this.
 */
public final class Lnet implements BufferOwner, Shared {
  private static final long DRAWS = 0x4C4E6574;

  private final Kernel kernel;
  private final LnetPlan plan;
  private final BufferSource owner;
  private final LndQueue drivers;
  private final List<LocalNi> interfaces = new ArrayList<>(1);
  private final Map<Nid, PeerNi> peerTable = new LinkedHashMap<>(2);
  private final Slots<Message> messages = new Slots<>();
  private final List<MatchEntry> entries = new ArrayList<>();
  private final List<Requests.Request> requests = new ArrayList<>();

  @OnlyShown private final long[] counts = Statistics.empty();

  @NotHashed("a site's next scan and last pings say as much")
  private final long bootTime;

  private Settings settings;
  private @Nullable Site site;
  private long lastCookie;

  @Cache private @Nullable PingInfo lastInfo;

  public Lnet(Kernel kernel, LnetPlan plan, BufferSource owner, LndQueue drivers) {
    this.kernel = kernel;
    this.drivers = drivers;
    this.plan = plan;
    this.owner = owner;
    bootTime = second();
    settings = Settings.atBoot(plan.release(), plan.site());
    for (InterfacePlan each : plan.interfaces()) {
      LocalNi ni = new LocalNi(each);
      ni.derivesTimeout =
          plan.site() != null
              && plan.site().tunablesOn(ni.nid().net()).orElse(plan.asked()).timeoutSeconds() == 0
              && ni.driver().derivesTimeout(plan.release());
      interfaces.add(ni);
    }
    // A response to an earlier boot must match nothing in this one.
    lastCookie = (long) kernel.boot() << 40;
  }

  /** Adds the routes of its configuration, and starts to route if that says so. */
  public void applyConfiguration() {
    SitePlan configuration = plan.site();
    if (configuration != null) {
      site();
      configuration.routes().forEach(routes()::add);
      if (configuration.forwarding()) {
        forwarding().enter(Forwarding.Mode.ENABLED);
      }
    }
  }

  public void attach(MatchEntry entry) {
    entries.add(entry);
  }

  /**
   * Removes the entry with these match bits, if it is still there. A transfer under way goes on.
   */
  public boolean unlink(int portal, long matchBits) {
    return entries.removeIf(entry -> entry.matchBits() == matchBits && entry.portal() == portal);
  }

  public void put(Destination to, Buffer buffer, boolean ack) {
    begin(Header.Type.PUT, to, buffer, ack, Time.NEVER);
  }

  /**
   * On one wire, a GET that brings its own data is not tracked. Elsewhere its path is not yet
   * known.
   */
  public void get(Destination from, Buffer buffer) {
    boolean direct =
        !features().routing() && isOn(from.peer().net()) && ni(0).driver().isBulk(buffer.size());
    begin(Header.Type.GET, from, buffer, !direct, Time.NEVER);
  }

  void begin(
      Header.Type type, Destination to, Buffer buffer, boolean wantsResponse, long patience) {
    Header header =
        new Header(
            type, to.portal(), to.matchBits(), buffer.size(), wantsResponse ? ++lastCookie : 0);
    Message message =
        newMessage(
            buffer instanceof OwnBuffer.RecoveryPing
                ? Message.Origin.RECOVERY
                : Message.Origin.LOCAL,
            header,
            to.peer(),
            buffer.op());
    message.source = to.source();
    message.endpoint = to.localEndpoint();
    message.buffer = buffer;
    if (wantsResponse) {
      new Requests(this).add(header, buffer, patience);
    }
    new Sender(this).send(message);
  }

  Message newMessage(Message.Origin origin, Header header, Nid destination, OpId op) {
    Message message = new Message(messages.nextNumber(), origin, header, destination, op);
    messages.add(message);
    statistics().raise(Statistics.Counter.MSGS_MAX, messages.size());
    return message;
  }

  public void onArrived(int ni, LnetPort.Incoming arrived) {
    receiver().onArrived(ni(ni), arrived);
  }

  public void onSent(LnetMessage message, int status, Health health) {
    sender().finish(messages.get(message.number()), status, health);
  }

  public void onReceived(LnetMessage message, int status, Health health) {
    if (message.buffer() != null) {
      receiver().onReceived(messages.get(message.number()), status, health);
    }
  }

  public void onReport(int ni, Nid peer, boolean alive, long second) {
    liveness().onReport(ni(ni), peer, alive, second);
  }

  public void onLinkChanged(int ni, boolean up) {
    liveness().onLinkChanged(ni(ni), up);
  }

  public long nextTimer() {
    return new Monitor(this).nextTimer();
  }

  public void onAlarm() {
    new Monitor(this).run();
  }

  @Override
  public Content read(Buffer buffer) {
    if (!(buffer instanceof OwnBuffer)) {
      return owner.read(buffer);
    }
    Message routed = holderOf(buffer);
    if (routed != null && routed.content != null) {
      return routed.content;
    }
    PingInfo info =
        buffer instanceof OwnBuffer.Answer answer
            ? answer.info()
            : buffer instanceof OwnBuffer.Push push ? push.info() : null;
    return new Content(OpId.NONE, buffer.size(), null, info);
  }

  @Override
  public void write(Buffer buffer, Content content) {
    Message routed = holderOf(buffer);
    if (routed != null) {
      routed.content = content;
    } else if (!(buffer instanceof OwnBuffer)) {
      owner.write(buffer, content);
    }
  }

  /** The forwarded message that has this buffer now, if it is a router's. */
  private @Nullable Message holderOf(Buffer buffer) {
    Message message =
        buffer instanceof OwnBuffer.Routed routed ? messages.find(routed.message()) : null;
    return message != null && buffer.equals(message.buffer) ? message : null;
  }

  @Override
  public void ended(Buffer buffer, int status, Health health) {
    if (buffer instanceof OwnBuffer.Ping ping) {
      new Discovery(this).onPingEnded(ping, status, health);
    } else if (buffer instanceof OwnBuffer.Push push) {
      new Discovery(this).onPushEnded(push, status, health);
    } else if (buffer instanceof OwnBuffer.RecoveryPing ping) {
      new Recovery(this).onPingEnded(ping, status);
    } else {
      owner.ended(buffer, status, health);
    }
  }

  @Override
  public void served(Buffer buffer, int status) {
    if (!(buffer instanceof OwnBuffer)) {
      owner.served(buffer, status);
    }
  }

  public Control control() {
    return new Control(this);
  }

  public Peers peers() {
    return new Peers(this);
  }

  public Routes routes() {
    return new Routes(this);
  }

  public Forwarding forwarding() {
    return new Forwarding(this);
  }

  Sender sender() {
    return new Sender(this);
  }

  Receiver receiver() {
    return new Receiver(this);
  }

  Discovery discovery() {
    return new Discovery(this);
  }

  Liveness liveness() {
    return new Liveness(this);
  }

  Recovery recovery() {
    return new Recovery(this);
  }

  public Forwarding.Mode routing() {
    return site == null ? Forwarding.Mode.DISABLED : site.routing;
  }

  /** A router that is starting or stopping acts as one, though it tells its peers otherwise. */
  public boolean isRouter() {
    return routing() != Forwarding.Mode.DISABLED;
  }

  public Policies policies() {
    return site == null ? Policies.NONE : site.policies;
  }

  public Statistics statistics() {
    return new Statistics(counts);
  }

  public Settings settings() {
    return settings;
  }

  /** {@code peer_timeout} or {@code peer_buffer_credits}, of which a net may have its own. */
  public int settingOn(Net net, Parameter parameter) {
    for (LocalNi ni : interfaces) {
      int own =
          parameter == Parameter.PEER_TIMEOUT
              ? ni.options.peerTimeout()
              : ni.options.peerBufferCredits();
      if (own != NetOptions.UNSET && ni.isOn(net)) {
        return own;
      }
    }
    return settings.get(parameter);
  }

  public LnetPlan plan() {
    return plan;
  }

  public Features features() {
    return plan.features();
  }

  /** Every interface of the node, whether or not it is in use. */
  public List<LocalNi> allInterfaces() {
    return interfaces;
  }

  /** Those in use, in the order in which they were added. The first has the primary NID. */
  public List<LocalNi> interfaces() {
    return interfaces.size() == 1 && ni(0).isActive()
        ? interfaces
        : interfaces.stream()
            .filter(LocalNi::isActive)
            .sorted(Comparator.comparingInt(ni -> ni.place))
            .toList();
  }

  public @Nullable LocalNi interfaceOf(Nid nid) {
    for (LocalNi ni : interfaces) {
      if (ni.isActive() && ni.nid().equals(nid)) {
        return ni;
      }
    }
    return null;
  }

  public boolean isOn(Net net) {
    for (LocalNi ni : interfaces) {
      if (ni.isOn(net)) {
        return true;
      }
    }
    return false;
  }

  /** What this node would answer to a ping. */
  public PingInfo pingInfo() {
    int sequence = site == null ? 1 : site.sequence;
    boolean discovers = !discovery().isOff();
    boolean routes = routing() == Forwarding.Mode.ENABLED;
    if (lastInfo == null
        || lastInfo.sequence() != sequence
        || lastInfo.discovery() != discovers
        || lastInfo.routing() != routes
        || !hasStatusesOf(lastInfo)) {
      lastInfo =
          new PingInfo(
              sequence,
              features().discovery(),
              discovers,
              routes,
              interfaces().stream().map(ni -> new PingInfo.Entry(ni.nid(), ni.up)).toList());
    }
    return lastInfo;
  }

  /** The list of interfaces changes only with the sequence number, but a status at any time. */
  private boolean hasStatusesOf(PingInfo info) {
    for (LocalNi ni : interfaces) {
      PingInfo.Entry entry = info.find(ni.nid());
      if (ni.isActive() != (entry != null) || (entry != null && entry.up() != ni.up)) {
        return false;
      }
    }
    return true;
  }

  public int creditsTaken() {
    return interfaces.stream().mapToInt(ni -> ni.credits().taken()).sum();
  }

  /**
   * Where drivers have their own timeouts, a message has time for all its attempts by the driver's
   * clock.
   */
  long deadlineOn(LocalNi ni) {
    return now()
        + (has(Change.OWN_DRIVER_TIMEOUTS)
            ? (ni.tunables.timeoutSeconds() * (settings.get(Parameter.LNET_RETRY_COUNT) + 1L) + 1)
                * Time.SECOND
            : settings.span(Parameter.LNET_TRANSACTION_TIMEOUT));
  }

  void countDrop(LocalNi ni, Header.Type type, int length) {
    ni.tally().count(Tally.Fate.DROPPED, type);
    statistics().count(Statistics.Counter.DROP_COUNT, Statistics.Counter.DROP_LENGTH, length);
  }

  long drawBelow(long bound) {
    return Draw.below(
        bound, Draw.bits(kernel.seed(), DRAWS + kernel.boot(), kernel.node(), site().draws++));
  }

  Site site() {
    site = site == null ? new Site(bootTime) : site;
    return site;
  }

  boolean hasSiteState() {
    return site != null;
  }

  boolean hasRules() {
    return site != null && !site.rules.isEmpty();
  }

  public boolean has(Change change) {
    return plan.changes().contains(change);
  }

  public boolean has(LnetFix fix) {
    return plan.fixes().contains(fix);
  }

  /** Asks at a branch. If the answer matters there, a fix that was switched by hand is counted. */
  boolean has(LnetFix fix, boolean matters) {
    count(fix, matters);
    return has(fix);
  }

  void count(LnetFix fix, boolean matters) {
    if (matters && isSwitched(fix)) {
      note(new FixReached(fix.toString()));
    }
  }

  boolean isSwitched(LnetFix fix) {
    return plan.interfaces().get(0).build().switched().contains(fix);
  }

  void change(Settings changed) {
    settings = changed;
  }

  void note(Fact fact) {
    kernel.note(fact);
  }

  long now() {
    return kernel.now();
  }

  /** The start of the present second. LNet keeps most times in whole seconds. */
  long second() {
    return kernel.seconds() * Time.SECOND;
  }

  /** When the monitor thread next wakes. */
  long nextTick() {
    return second() + Time.SECOND;
  }

  long bootTime() {
    return bootTime;
  }

  Kernel kernel() {
    return kernel;
  }

  LndQueue drivers() {
    return drivers;
  }

  BufferSource owner() {
    return owner;
  }

  LocalNi ni(int index) {
    return interfaces.get(index);
  }

  Map<Nid, PeerNi> peerTable() {
    return peerTable;
  }

  Slots<Message> messages() {
    return messages;
  }

  List<MatchEntry> entries() {
    return entries;
  }

  List<Requests.Request> requests() {
    return requests;
  }
}
