package lnetlab.lnet;

import static java.util.Objects.requireNonNull;

import lnetlab.kernel.Buffer;
import lnetlab.kernel.Health;
import lnetlab.lnd.Envelope;
import lnetlab.lnd.Header;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.LnetPort;
import lnetlab.net.Content;
import org.jspecify.annotations.Nullable;

/** Takes a message from a driver, finds its buffer, and answers it. */
record Receiver(Lnet lnet) {
  void onArrived(LocalNi ni, LnetPort.Incoming arrived) {
    Envelope envelope = arrived.envelope();
    boolean forMe = envelope.destination().equals(ni.nid());
    lnet.forwarding().notePing(ni, envelope);
    LnetFact.Reason refusal = refusal(ni, arrived, forMe);
    if (refusal != null) {
      lnet.note(new LnetFact.Dropped(arrived.op(), envelope, arrived.hop(), refusal));
      discard(ni, arrived);
      return;
    }
    PeerNi hop = lnet.peers().obtain(arrived.hop());
    Message message =
        lnet.newMessage(
            forMe ? Message.Origin.ARRIVED : Message.Origin.FORWARDED,
            envelope.header(),
            envelope.destination(),
            arrived.op());
    message.source = envelope.source();
    message.endpoint = arrived.endpoint();
    message.ni = ni.index();
    message.arrivedOn = ni.index();
    message.hop = hop;
    message.envelope = envelope;
    message.arrival = arrived;
    if (lnet.features().deadlines()) {
      message.deadline = lnet.deadlineOn(ni);
    }
    if (lnet.features().health()) {
      lnet.liveness().onHeard(hop, ni, envelope.source());
    }
    if (!new FaultRules(lnet).delays(message)) {
      accept(message);
    }
  }

  private LnetFact.@Nullable Reason refusal(LocalNi ni, LnetPort.Incoming arrived, boolean forMe) {
    Envelope envelope = arrived.envelope();
    if (!ni.isActive()
        || (!forMe
            && (envelope.destination().sharesNetWith(ni.nid())
                || lnet.interfaceOf(envelope.destination()) != null))) {
      return LnetFact.Reason.BAD_DESTINATION;
    } else if (!forMe && lnet.routing() == Forwarding.Mode.DISABLED) {
      return LnetFact.Reason.NOT_ROUTING;
    } else if (new FaultRules(lnet).dropsOnReceipt(envelope)) {
      return LnetFact.Reason.RULE;
    }
    return forMe
            && !envelope.source().sharesNetWith(arrived.hop())
            && lnet.settings().isOn(Parameter.LNET_DROP_ASYM_ROUTE)
            && !lnet.routes()
                .leadsThrough(lnet.peers().obtain(arrived.hop()).peer, envelope.source().net())
        ? LnetFact.Reason.ASYMMETRIC_ROUTE
        : null;
  }

  void discard(LocalNi ni, LnetPort.Incoming arrived) {
    Header header = arrived.envelope().header();
    lnet.countDrop(ni, header.type(), header.type() == Header.Type.GET ? 0 : header.size());
    lnet.drivers()
        .receive(
            ni.index(),
            arrived.context(),
            new LnetMessage(
                Message.NONE,
                arrived.envelope(),
                arrived.hop(),
                arrived.endpoint(),
                arrived.op(),
                null));
  }

  /** Goes on with a message that no rule holds back any longer. */
  void accept(Message message) {
    if (message.isForwarded()) {
      lnet.forwarding().admit(message);
      return;
    }
    Envelope envelope = message.envelope();
    if (lnet.features().routing()) {
      lnet.kernel().noteOf(message.op, new LnetFact.Delivered(message.op, envelope));
    }
    Buffer buffer =
        message.isResponse()
            ? new Requests(lnet).claim(message.header.cookie())
            : new Matching(lnet).bufferFor(envelope, message.op);
    if (buffer != null) {
      receiveInto(message, buffer);
      return;
    }
    lnet.note(
        new LnetFact.Unmatched(
            message.header, lnet.kernel().directory().find(envelope.source()), message.op));
    discard(lnet.ni(message.ni), requireNonNull(message.arrival));
    lnet.messages().remove(message.number);
  }

  void receiveInto(Message message, Buffer buffer) {
    LnetPort.Incoming arrived = requireNonNull(message.arrival);
    message.arrival = null;
    message.buffer = buffer;
    Content payload = arrived.payload();
    if (payload != null
        && payload.detail() instanceof PingInfo
        && (buffer instanceof OwnBuffer.Ping || buffer instanceof OwnBuffer.PushTarget)) {
      message.content = payload;
    } else if (payload != null) {
      lnet.write(buffer, payload);
    }
    lnet.drivers().receive(message.ni, arrived.context(), message.forDriver(null));
  }

  void onReceived(Message message, int status, Health health) {
    Header header = message.header;
    Buffer buffer = requireNonNull(message.buffer);
    boolean replies =
        !message.isForwarded() && header.type() == Header.Type.GET && !message.envelope().direct();
    // A GET becomes its own REPLY, and health looks only at how that ends.
    if (!replies) {
      new HealthCheck(lnet).onReceived(message, status, health);
    }
    if (message.isForwarded()) {
      lnet.forwarding().onReceived(message, status);
      return;
    }
    if (status == 0 && !replies) {
      count(message, header.type(), message.hop());
    }
    // Discovery comes after the health check, so a penalty for a reported DOWN stays.
    if (status == 0
        && message.content != null
        && message.content.detail() instanceof PingInfo info) {
      lnet.discovery().onData(buffer, message.envelope(), info);
    }
    lnet.messages().remove(message.number);
    if (message.isResponse()) {
      new Requests(lnet).onReceived(header.cookie(), status, health);
    } else if (replies) {
      respond(message, Header.Type.REPLY, buffer);
    } else {
      lnet.served(buffer, status);
      if (header.type() == Header.Type.PUT && header.cookie() != 0 && status == 0) {
        respond(message, Header.Type.ACK, null);
      }
    }
  }

  /** A GET that needs a REPLY, and what is forwarded, count only once they have been sent on. */
  void count(Message message, Header.Type type, PeerNi from) {
    lnet.ni(message.arrivedOn).tally().count(Tally.Fate.RECEIVED, type);
    from.tally().count(Tally.Fate.RECEIVED, type);
    if (!message.isForwarded()) {
      lnet.statistics()
          .count(
              Statistics.Counter.RECV_COUNT,
              Statistics.Counter.RECV_LENGTH,
              type == Header.Type.GET ? 0 : message.length());
    }
  }

  /** A response goes back the way that its request came. */
  private void respond(Message request, Header.Type type, @Nullable Buffer buffer) {
    Header asked = request.header;
    int size = buffer == null ? 0 : Math.min(asked.size(), buffer.size());
    Message response =
        lnet.newMessage(
            Message.Origin.LOCAL,
            new Header(type, asked.portal(), asked.matchBits(), size, asked.cookie()),
            request.envelope().source(),
            request.op);
    response.source = request.destination;
    response.gateway = request.hop().nid();
    response.arrivedOn = request.arrivedOn;
    response.previousHop = request.hop();
    response.endpoint = request.endpoint;
    response.buffer = buffer;
    lnet.sender().send(response);
  }
}
