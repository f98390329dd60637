package lnetlab.kfilnd;

import java.util.ArrayList;
import java.util.List;
import lnetlab.history.Fact;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.BufferOwner;
import lnetlab.kernel.Durable;
import lnetlab.kernel.Health;
import lnetlab.kernel.HostChooser;
import lnetlab.kernel.HostFault;
import lnetlab.kernel.Kernel;
import lnetlab.link.Link;
import lnetlab.link.Links;
import lnetlab.lnet.BufferSource;
import lnetlab.lnet.Destination;
import lnetlab.lnet.Header;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.LnetSettings;
import lnetlab.lnet.MatchEntry;
import lnetlab.nic.Completion;
import lnetlab.nic.Nic;
import lnetlab.nic.ReceiveBuffers;
import lnetlab.packet.Content;
import lnetlab.packet.OpId;
import lnetlab.packet.Packet;
import lnetlab.time.Environment;
import lnetlab.time.Event;
import lnetlab.time.Moments;
import lnetlab.time.Time;
import lnetlab.workload.Workload;

/** One driver with a peer that is up to date, whose jobs a test runs by hand. */
final class Bench implements Environment, BufferOwner, BufferSource {
  private static final int PEER = 1;
  private static final int BULK = 1 << 20;
  private static final OpId OP = new OpId(0, 1);

  final List<Fact> facts = new ArrayList<>();
  final List<Integer> finalized = new ArrayList<>();
  final Kfilnd lnd;
  private final Kernel kernel =
      new Kernel(0, 0, 1, 0, new Durable(new long[0]), this, HostChooser.NONE);
  private final Lnet lnet;
  private Job following;

  Bench(Release release) {
    lnd =
        new Kfilnd(
            kernel,
            Driver.of(release),
            1,
            new Nic(kernel, this, new Links(Link.DEFAULT, List.of()), 0, 1, 1 << 20),
            this);
    lnet = new Lnet(kernel, new LnetSettings(8, 8, Time.HOUR), lnd, this, this);
    lnd.register(lnet);
    lnet.attach(MatchEntry.standing(0, 1, 0));
    lnd.run(receive(MessageType.HELLO_RSP, true));
    lnd.nextJob();
  }

  /** A transaction in that state, which got there as the recorded table's setup did. */
  Transaction reach(TnState state, String setup) {
    Job first = begin(setup);
    Transaction tn = first.transaction();
    if (state == TnState.IDLE) {
      return tn;
    }
    lnd.run(first);
    following = lnd.nextJob();
    switch (setup) {
      case "bulk_get_send_eio_cancel_eagain" -> {
        // That takes two injection points at once, and a node has one.
        tn.state = TnState.SEND_FAILED;
        tn.status = -5;
        tn.health = Health.LOCAL_ERROR;
      }
      case "after_tx_fail_110" -> take(tn, TnEvent.TX_FAIL, -110);
      case "after_tag_rx_fail_5" -> take(tn, TnEvent.TAG_RX_FAIL, -5);
      default -> advance(tn, state, setup);
    }
    lnd.failLoc.set(failLoc(FailLoc.FAIL_RECV), true);
    return tn;
  }

  private void advance(Transaction tn, TnState state, String setup) {
    if (state == TnState.WAIT_SEND_COMP) {
      take(tn, TnEvent.TAG_RX_OK, 0);
    } else if (tn.state != state && !tn.isInitiator()) {
      lnd.run(following);
    } else if (tn.state != state) {
      take(tn, TnEvent.TX_OK, 0);
      if (!setup.endsWith("timer_pending")) {
        kernel.advanceTo(tn.timerAt);
        lnd.onAlarm(() -> {});
      }
      if (state != TnState.WAIT_TAG_COMP) {
        take(tn, state == TnState.WAIT_TIMEOUT_COMP ? TnEvent.TAG_RX_OK : TnEvent.TIMEOUT, 0);
      }
    }
  }

  private Job begin(String setup) {
    if (setup.contains("send_e")) {
      lnd.failLoc.set(
          failLoc(setup.startsWith("after") ? FailLoc.FAIL_SEND : FailLoc.FAIL_SEND_EAGAIN), true);
    } else if (setup.equals("hello")) {
      kernel.advanceTo(Time.HOUR);
    }
    return switch (setup) {
      case "immediate_put", "hello" -> send(false, 256);
      case "bulk_put" -> send(false, BULK);
      case "rx_hello_req" -> receive(MessageType.HELLO_REQ, true);
      case "rx_hello_rsp" -> receive(MessageType.HELLO_RSP, true);
      case "rx_immediate", "target_immediate" -> receive(MessageType.IMMEDIATE, true);
      case "rx_bulk_get", "target_bulk_get", "target_get_no_match" ->
          receive(MessageType.BULK_GET_REQ, !setup.endsWith("no_match"));
      case "target_bulk_put", "target_put_no_match" ->
          receive(MessageType.BULK_PUT_REQ, !setup.endsWith("no_match"));
      default -> send(true, BULK);
    };
  }

  void take(Transaction tn, TnEvent event, int status) {
    lnd.run(Job.of(tn, event, status));
    following = lnd.nextJob();
  }

  private Job send(boolean get, int size) {
    Destination peer = new Destination(PEER, 0, 1, 0);
    Buffer buffer = new Workload.Plain(OP, size, get, 0);
    if (get) {
      lnet.get(peer, buffer);
    } else {
      lnet.put(peer, buffer, false);
    }
    return lnd.nextJob();
  }

  private Job receive(MessageType type, boolean match) {
    Header header =
        type.isHello()
            ? null
            : new Header(
                type == MessageType.BULK_GET_REQ ? Header.Type.GET : Header.Type.PUT,
                0,
                match ? 1 : 2,
                type.isBulk() ? BULK : 256,
                0);
    lnd.onReceived(
        new Completion.Received(
            new Packet(
                type.packet(),
                PEER,
                0,
                0,
                0,
                0,
                0,
                0,
                0,
                0,
                OP,
                new WireMessage(type, lnd.driver.protocolVersion(), 0, 1, 1, header),
                null),
            new ReceiveBuffers.Share(0, 1)));
    return lnd.nextJob();
  }

  private HostFault.SetFailLoc failLoc(FailLoc point) {
    HostFault.SetFailLoc fault = new HostFault.SetFailLoc(0, point.code(), 0);
    kernel.setFaults(List.of(fault));
    return fault;
  }

  @Override
  public void add(long time, int node, Fact fact) {
    facts.add(fact);
  }

  @Override
  public void schedule(Event event) {}

  @Override
  public Moments moments() {
    return Moments.EMPTY;
  }

  @Override
  public Buffer bufferFor(Header header, OpId op) {
    return Workload.targetBuffer(header, op);
  }

  @Override
  public Content read(Buffer buffer) {
    return Content.blank(buffer.size());
  }

  @Override
  public void write(Buffer buffer, Content content) {}

  @Override
  public void ended(Buffer buffer, int status, Health health) {
    finalized.add(status);
  }

  @Override
  public void served(Buffer buffer, int status) {
    finalized.add(status);
  }
}
