package lnetlab.lnet;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import lnetlab.core.address.Errno;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Cache;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.Shared;
import lnetlab.core.time.Time;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.Health;
import lnetlab.kernel.Kernel;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.Effects;
import lnetlab.lnd.Envelope;
import lnetlab.lnd.Header;
import lnetlab.lnd.InterfaceEvent;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.NodeEvent;
import org.jspecify.annotations.Nullable;

/** One node's LNet. With one interface a node it never resends, so each message has one outcome. */
public final class Lnet implements Shared {
  /** A request that wants an ACK or a REPLY. It ends once it is both sent and answered. */
  private record Request(
      LnetMessage message,
      @PointInTime long deadline,
      boolean sent,
      boolean answered,
      int status) {}

  private final Kernel kernel;
  private final InterfacePlan plan;
  private final Driver driver;
  private final BufferSource owner;

  @Cache private @Nullable Effects out;

  @NotHashed("it follows from the boot")
  private final long responseTimeout;

  private final Credits credits;
  private final List<MatchEntry> entries;
  private final List<Request> requests;
  private long lastCookie;

  public Lnet(Kernel kernel, InterfacePlan plan, long responseTimeout, BufferSource owner) {
    this.kernel = kernel;
    this.plan = plan;
    this.owner = owner;
    this.responseTimeout = responseTimeout;
    driver = Drivers.of(plan.nid().net());
    credits = new Credits(plan.tunables().credits(), plan.tunables().peerCredits());
    entries = new ArrayList<>();
    requests = new ArrayList<>();
    // A response to an earlier boot must match nothing in this one.
    lastCookie = (long) kernel.boot() << 40;
  }

  /** Takes the buffer for the effects of this step. */
  public void sendThrough(Effects effects) {
    out = effects;
  }

  private void tell(InterfaceEvent event) {
    requireNonNull(out).toInterface(0, event);
  }

  public void attach(MatchEntry entry) {
    entries.add(entry);
  }

  /** Removes the single-use entries with these match bits. A transfer under way goes on. */
  public void unlink(long matchBits) {
    entries.removeIf(entry -> entry.buffer() != null && entry.matchBits() == matchBits);
  }

  public void put(Destination to, Buffer buffer, boolean ack) {
    begin(Header.Type.PUT, to, buffer, ack);
  }

  public void get(Destination from, Buffer buffer) {
    begin(Header.Type.GET, from, buffer, !driver.isBulk(buffer.size()));
  }

  private void begin(Header.Type type, Destination to, Buffer buffer, boolean wantsResponse) {
    Header header =
        new Header(
            type, to.portal(), to.matchBits(), buffer.size(), wantsResponse ? ++lastCookie : 0);
    LnetMessage message =
        new LnetMessage(
            0,
            new Envelope(
                header, plan.nid(), to.peer(), 0, type == Header.Type.GET && !wantsResponse),
            to.peer(),
            to.localEndpoint(),
            buffer.op(),
            buffer);
    if (wantsResponse) {
      requests.add(new Request(message, kernel.now() + responseTimeout, false, false, 0));
      kernel.wakeAt(kernel.now() + responseTimeout);
    }
    send(message);
  }

  private void send(LnetMessage message) {
    if (credits.acquire(message)) {
      tell(new InterfaceEvent.Send(message));
    } else {
      kernel.note(new LnetFact.CreditWait(plan.directory().find(message.hop()), message.op()));
    }
  }

  /** The driver is done with a message that this node sent. */
  public void onSent(LnetMessage message, int status, Health health) {
    Header header = message.header();
    if (header.type() == Header.Type.REPLY) {
      owner.served(requireNonNull(message.buffer()), status);
    } else if (header.cookie() == 0) {
      owner.ended(requireNonNull(message.buffer()), status, health);
    } else if (header.type() != Header.Type.ACK) {
      onRequestSent(indexOfRequest(header.cookie()), status, health);
    }
    sendFrom(message.endpoint(), credits.releaseInterface());
    sendFrom(message.endpoint(), credits.releasePeer(message.hop()));
  }

  /** The thread that frees a credit sends what waited for it, and so from its own endpoint. */
  private void sendFrom(int endpoint, @Nullable LnetMessage message) {
    if (message != null) {
      tell(
          new InterfaceEvent.Send(
              new LnetMessage(
                  0, message.envelope(), message.hop(), endpoint, message.op(), message.buffer())));
    }
  }

  private void onRequestSent(int index, int status, Health health) {
    Request request = requests.get(index);
    if (status != 0) {
      end(index, status, health);
    } else if (request.answered()) {
      end(index, request.status(), request.status() == 0 ? Health.OK : Health.REMOTE_TIMEOUT);
    } else {
      requests.set(index, new Request(request.message(), request.deadline(), true, false, 0));
    }
  }

  /** Finds the buffer for a message that came in. */
  public void onArrived(int ni, NodeEvent.Arrived arrived) {
    Header header = arrived.envelope().header();
    OpId op = arrived.op();
    Buffer buffer =
        switch (header.type()) {
          case PUT, GET -> match(header, op);
          case ACK, REPLY -> {
            int index = indexOfRequest(header.cookie());
            yield index < 0 || requests.get(index).answered()
                ? null
                : requests.get(index).message().buffer();
          }
        };
    if (buffer == null) {
      kernel.note(new LnetFact.Unmatched(header, plan.directory().find(arrived.hop()), op));
    } else if (arrived.payload() != null) {
      owner.write(buffer, arrived.payload());
    }
    tell(
        new InterfaceEvent.Receive(
            arrived.context(),
            new LnetMessage(0, arrived.envelope(), arrived.hop(), arrived.endpoint(), op, buffer)));
  }

  private @Nullable Buffer match(Header header, OpId op) {
    for (int i = 0; i < entries.size(); i++) {
      MatchEntry entry = entries.get(i);
      if (entry.matches(header)) {
        if (entry.uses() == 1) {
          entries.remove(i);
        } else if (entry.uses() > 1) {
          entries.set(i, entry.afterOneUse());
        }
        return entry.buffer() != null ? entry.buffer() : owner.bufferFor(header, op);
      }
    }
    return null;
  }

  /** The driver is done with a message that came in. */
  public void onReceived(LnetMessage message, int status, Health health) {
    Header header = message.header();
    Buffer buffer = message.buffer();
    if (buffer == null) {
      return;
    }
    if (header.type() == Header.Type.ACK || header.type() == Header.Type.REPLY) {
      answer(indexOfRequest(header.cookie()), status);
    } else if (header.type() == Header.Type.GET && header.cookie() != 0) {
      respond(message, Header.Type.REPLY, buffer);
    } else {
      owner.served(buffer, status);
      if (header.cookie() != 0 && status == 0) {
        respond(message, Header.Type.ACK, null);
      }
    }
  }

  private void respond(LnetMessage request, Header.Type type, @Nullable Buffer buffer) {
    Header asked = request.header();
    Header header =
        new Header(
            type,
            asked.portal(),
            asked.matchBits(),
            buffer == null ? 0 : asked.size(),
            asked.cookie());
    send(
        new LnetMessage(
            0,
            new Envelope(header, plan.nid(), request.hop(), 0, false),
            request.hop(),
            request.endpoint(),
            request.op(),
            buffer));
  }

  private void answer(int index, int status) {
    Request request = requests.get(index);
    if (request.sent()) {
      end(index, status, status == 0 ? Health.OK : Health.REMOTE_TIMEOUT);
    } else {
      requests.set(index, new Request(request.message(), Time.NEVER, false, true, status));
    }
  }

  private void end(int index, int status, Health health) {
    owner.ended(requireNonNull(requests.remove(index).message().buffer()), status, health);
  }

  private int indexOfRequest(long cookie) {
    for (int i = 0; i < requests.size(); i++) {
      if (requests.get(i).message().header().cookie() == cookie) {
        return i;
      }
    }
    return -1;
  }

  public long nextTimer() {
    return requests.stream().mapToLong(Request::deadline).min().orElse(Time.NEVER);
  }

  public void onAlarm() {
    for (Request request : List.copyOf(requests)) {
      if (request.deadline() <= kernel.now()) {
        kernel.note(new LnetFact.ResponseTimedOut(request.message().op()));
        answer(indexOfRequest(request.message().header().cookie()), Errno.ETIMEDOUT.status());
      }
    }
  }

  public int creditsTaken() {
    return credits.taken();
  }
}
