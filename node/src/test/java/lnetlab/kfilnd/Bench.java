package lnetlab.kfilnd;

import java.util.List;
import lnetlab.app.workload.Workload;
import lnetlab.core.address.Directory;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.time.Time;
import lnetlab.kernel.FailLoc;
import lnetlab.kernel.Health;
import lnetlab.lnd.Completion;
import lnetlab.lnd.Envelope;
import lnetlab.lnd.Header;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.PartPort;
import lnetlab.lnd.RecordingPorts;
import lnetlab.net.Packet;
import lnetlab.release.Build;
import lnetlab.release.Release;

/** One interface with a peer that is up to date, whose transactions a test drives by hand. */
final class Bench extends RecordingPorts {
  private static final Nid OWN = Nid.parse("17@kfi");
  private static final Nid PEER = Nid.parse("1@kfi");
  private static final Directory DIRECTORY = Directory.of(List.of(List.of(OWN), List.of(PEER)));
  private static final int BULK = 1 << 20;
  private static final OpId OP = new OpId(0, 1);

  private final Setup setup;
  private TnEvent held;
  private boolean holding;
  private Transaction subject;

  Bench(Release release) {
    Build build = Build.of(release);
    InterfacePlan plan =
        new InterfacePlan(
            InterfaceId.of(0, 0), DIRECTORY, build, new Kfilnd().defaults(release), 1, 1, 0, 0);
    setup = new Setup(plan, build.fixesOf(KfilndFix.class));
    driver = new KfilndInterface(setup, this);
    driver.start();
    receive(MessageType.HELLO_RSP);
  }

  /** A transaction in that state, which got there as the recorded table's setup did. */
  Transaction reach(TnState state, String setup) {
    holding = true;
    begin(setup);
    Transaction tn = subject;
    if (state == TnState.IDLE) {
      return tn;
    }
    if (setup.contains("send_e")) {
      arm(
          (setup.startsWith("after") ? KfilndFailPoint.FAIL_SEND : KfilndFailPoint.FAIL_SEND_EAGAIN)
              .code());
    }
    take(held, 0);
    arm(0);
    switch (setup) {
      case "bulk_get_send_eio_cancel_eagain" -> {
        // That takes two injection points at once, and a node has one.
        tn.state = TnState.SEND_FAILED;
        tn.status = -5;
        tn.health = Health.LOCAL_ERROR;
      }
      case "after_tx_fail_110" -> take(TnEvent.TX_FAIL, -110);
      case "after_tag_rx_fail_5" -> take(TnEvent.TAG_RX_FAIL, -5);
      default -> advance(tn, state, setup);
    }
    return tn;
  }

  private void advance(Transaction tn, TnState state, String setup) {
    if (state == TnState.WAIT_SEND_COMP) {
      take(TnEvent.TAG_RX_OK, 0);
    } else if (!tn.isInitiator() && !tn.type.isHello()) {
      tn.message = message(tn.request().envelope(), !setup.endsWith("no_match"));
      tn.responseSessionKey = 1;
      if (tn.state != state) {
        driver.receive(tn.number, tn.message);
      }
    } else if (tn.state != state) {
      take(TnEvent.TX_OK, 0);
      if (!setup.endsWith("timer_pending")) {
        driver.fire(new int[] {this.setup.timerOf(tn.number)});
      }
      if (state != TnState.WAIT_TAG_COMP) {
        take(state == TnState.WAIT_TIMEOUT_COMP ? TnEvent.TAG_RX_OK : TnEvent.TIMEOUT, 0);
      }
    }
  }

  private void begin(String setup) {
    now = setup.equals("hello") ? Time.HOUR : 0;
    switch (setup) {
      case "immediate_put", "hello" -> send(Header.Type.PUT, 256);
      case "bulk_put" -> send(Header.Type.PUT, BULK);
      case "rx_hello_req" -> receive(MessageType.HELLO_REQ);
      case "rx_hello_rsp" -> receive(MessageType.HELLO_RSP);
      case "rx_immediate", "target_immediate" -> receive(MessageType.IMMEDIATE);
      case "rx_bulk_get", "target_bulk_get", "target_get_no_match" ->
          receive(MessageType.BULK_GET_REQ);
      case "target_bulk_put", "target_put_no_match" -> receive(MessageType.BULK_PUT_REQ);
      default -> send(Header.Type.GET, BULK);
    }
  }

  void take(TnEvent event, int status) {
    driver(InterfacePort.class).deliver(subject.number, event, status, true);
  }

  boolean isFreed() {
    return !transactions.containsValue(subject);
  }

  private void arm(int code) {
    setFailLoc(FailLoc.UNSET.set(0, code, 0));
  }

  /**
   * While it is holding, the first event of the state machine names the subject, and is kept back.
   */
  @Override
  public <P extends PartPort> P transaction(int endpoint, int number, Class<P> port) {
    if (!holding) {
      return super.transaction(endpoint, number, port);
    }
    holding = false;
    subject = (Transaction) transactions.get(number);
    return answering(port, first -> held = (TnEvent) first.first());
  }

  /** An immediate message has no buffer here, so that it needs no payload from a node. */
  private void send(Header.Type type, int size) {
    driver.send(message(envelope(type, size), size == BULK));
  }

  private void receive(MessageType type) {
    Envelope envelope =
        type.isHello()
            ? null
            : envelope(
                type == MessageType.BULK_GET_REQ ? Header.Type.GET : Header.Type.PUT,
                type.isBulk() ? BULK : 256);
    WireMessage message = new WireMessage(type, setup.protocolVersion(), 0, 1, 1, envelope);
    Packet packet =
        new Packet(
            type.packet(),
            InterfaceId.of(1, 0),
            InterfaceId.of(0, 0),
            0,
            0,
            0,
            0,
            0,
            0,
            0,
            OP,
            message,
            null);
    driver.complete(new Completion.Received(packet, new Completion.Share(0, 1)));
  }

  private static Envelope envelope(Header.Type type, int size) {
    return new Envelope(new Header(type, 0, 1, size, 0), OWN, PEER, 0, type == Header.Type.GET);
  }

  private static LnetMessage message(Envelope envelope, boolean buffer) {
    return new LnetMessage(
        0,
        envelope,
        PEER,
        0,
        OP,
        buffer ? new Workload.Plain(OP, envelope.header().size(), false, 0) : null);
  }
}
