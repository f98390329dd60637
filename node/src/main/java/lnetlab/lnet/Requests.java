package lnetlab.lnet;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Predicate;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Nid;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.Health;
import lnetlab.lnd.Header;
import org.jspecify.annotations.Nullable;

/** Tracks the PUTs and GETs that want an ACK or a REPLY, in the order of their cookies. */
record Requests(Lnet lnet) {
  /** That of a node with one {@code nid}, which has no parameters. */
  private static final long USUAL_WAIT = 150 * Time.SECOND;

  /** The longest that the kernel lets a user wait for a ping. */
  static final long LONGEST_PING = 180 * Time.SECOND;

  /** It ends once it has an outcome, and no driver is using its buffer. */
  static final class Request implements State {
    private final long cookie;
    private final Buffer buffer;
    @PointInTime private long expiry = Time.NEVER;

    /** When its caller stops waiting. */
    @PointInTime private long patience = Time.NEVER;

    private boolean ofUsersPing;
    private @Nullable Nid hop;
    private boolean sending = true;
    private boolean receiving;
    private boolean decided;
    private int status;
    private Health health = Health.OK;

    private Request(long cookie, Buffer buffer) {
      this.cookie = cookie;
      this.buffer = buffer;
    }

    /** The first outcome stands. */
    private void decide(int outcome, Health blame) {
      if (!decided) {
        decided = true;
        status = outcome;
        health = blame;
        expiry = Time.NEVER;
        patience = Time.NEVER;
      }
    }
  }

  void add(Header header, Buffer buffer, long patience) {
    Request request = new Request(header.cookie(), buffer);
    request.patience = patience;
    request.ofUsersPing = PingInfo.isFor(header) && !(buffer instanceof OwnBuffer);
    boolean tracked = buffer instanceof OwnBuffer || isTracked(header);
    long given = lnet.plan().responseTimeout();
    if (!lnet.features().deadlines()) {
      request.expiry = lnet.now() + (given > 0 ? given : USUAL_WAIT);
    } else if (tracked && given > 0) {
      request.expiry = lnet.now() + given;
    } else if (tracked) {
      request.expiry =
          new Monitor(lnet)
              .firstScanFrom(lnet.now() + lnet.settings().span(Parameter.LNET_TRANSACTION_TIMEOUT));
    } else if (request.ofUsersPing) {
      request.patience = Math.min(patience, lnet.now() + LONGEST_PING);
    }
    lnet.requests().add(request);
    lnet.kernel().wakeAt(Math.min(request.expiry, request.patience));
  }

  private boolean isTracked(Header header) {
    return (lnet.settings().get(Parameter.LNET_RESPONSE_TRACKING)
            & (header.type() == Header.Type.GET ? 1 : 2))
        != 0;
  }

  /** The neighbour that it goes to is blamed if it expires. */
  void onPathChosen(long cookie, Nid hop) {
    requireNonNull(find(cookie)).hop = hop;
  }

  /** Whether it was given up while its message waited. */
  boolean isUnlinked(long cookie) {
    return requireNonNull(find(cookie)).status != 0;
  }

  /** With {@code direct}, a send that succeeds has brought the data. */
  void onSent(long cookie, int status, Health health, boolean direct) {
    Request request = requireNonNull(find(cookie));
    request.sending = false;
    if (status != 0 && !outlivesFailure(request)) {
      request.decided = false;
      request.decide(status, health);
    } else if (status != 0) {
      request.status = status;
    } else if (direct) {
      request.decide(0, health);
    }
    endIfDone(request);
  }

  /**
   * A failed send leaves the buffer linked, so one that nobody withdraws waits for its response.
   */
  private boolean outlivesFailure(Request request) {
    return request.buffer instanceof OwnBuffer.RecoveryPing ping
        ? lnet.recovery().hasGivenUp(ping)
        : request.ofUsersPing
            && lnet.features().deadlines()
            && !lnet.has(LnetFix.PING_ENDS_ON_FAILED_SEND, true);
  }

  /** The buffer for a response that has begun to arrive, if it is still awaited. */
  @Nullable Buffer claim(long cookie) {
    Request request = find(cookie);
    if (request == null || request.decided || request.receiving) {
      return null;
    }
    request.receiving = true;
    return request.buffer;
  }

  void onReceived(long cookie, int status, Health health) {
    Request request = requireNonNull(find(cookie));
    request.receiving = false;
    request.decide(status, health);
    endIfDone(request);
  }

  private void endIfDone(Request request) {
    if (request.decided && !request.sending && !request.receiving) {
      lnet.requests().remove(indexOf(request.cookie));
      lnet.ended(request.buffer, request.status, request.health);
    }
  }

  long nextTimer() {
    long next = Time.NEVER;
    for (Request request : lnet.requests()) {
      next = Math.min(next, Math.min(request.expiry, request.patience));
    }
    return next;
  }

  void expire() {
    for (Request request : List.copyOf(lnet.requests())) {
      if (request.expiry <= lnet.now()) {
        lnet.note(new LnetFact.ResponseTimedOut(request.buffer.op()));
        lnet.statistics().count(Statistics.Counter.RESPONSE_TIMEOUT_COUNT);
        PeerNi hop = request.hop == null ? null : lnet.peers().find(request.hop);
        if (hop != null) {
          lnet.note(new LnetFact.ResponseOverdue(request.buffer.op(), request.cookie, hop.nid()));
          lnet.recovery().penalise(hop);
        }
      }
      if (Math.min(request.expiry, request.patience) <= lnet.now()) {
        request.decide(Errno.ETIMEDOUT.status(), Health.REMOTE_TIMEOUT);
        endIfDone(request);
      }
    }
  }

  boolean awaitsForUser() {
    return lnet.requests().stream().anyMatch(request -> !(request.buffer instanceof OwnBuffer));
  }

  int tracked() {
    return (int) lnet.requests().stream().filter(request -> request.expiry != Time.NEVER).count();
  }

  private @Nullable Request find(long cookie) {
    int index = indexOf(cookie);
    return index < 0 ? null : lnet.requests().get(index);
  }

  private int indexOf(long cookie) {
    List<Request> requests = lnet.requests();
    int low = 0;
    int high = requests.size() - 1;
    // The library's search would cost a comparator for each of several lookups of a message.
    while (low <= high) {
      int middle = (low + high) >>> 1;
      long found = requests.get(middle).cookie;
      if (found == cookie) {
        return middle;
      } else if (found < cookie) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return -1;
  }

  /** Ends the request of that buffer, if it has outlived a failed send. */
  void withdrawFailed(OwnBuffer buffer) {
    for (Request request : List.copyOf(lnet.requests())) {
      if (request.status != 0 && request.buffer.equals(buffer)) {
        request.decide(request.status, Health.OK);
        endIfDone(request);
      }
    }
  }

  void withdraw(Predicate<Buffer> which) {
    for (Request request :
        lnet.requests().stream().filter(each -> which.test(each.buffer)).toList()) {
      request.decide(Errno.ECANCELED.status(), Health.OK);
      endIfDone(request);
    }
  }
}
