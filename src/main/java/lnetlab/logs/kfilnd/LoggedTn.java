package lnetlab.logs.kfilnd;

import static lnetlab.logs.kfilnd.Statement.UNKNOWN;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.io.Names;
import lnetlab.io.Units;
import lnetlab.kfilnd.KfilndPacket;
import lnetlab.kfilnd.MessageType;
import lnetlab.kfilnd.TnEvent;
import lnetlab.kfilnd.TnState;
import lnetlab.lnd.Tag;
import lnetlab.logs.LogLine;
import org.jspecify.annotations.Nullable;

/** One transaction, as far as the log shows it. Any of its lines may be missing. */
public final class LoggedTn {
  private static final int LINES_KEPT_AT_EACH_END = 16;

  /** An event that it took. */
  public record Step(LogLine line, TnState state, TnEvent event, int status) {
    public long time() {
      return line.time();
    }
  }

  final Nid local;
  final String id;
  final LogLine first;

  /** What was taken off its lines' times, for the skew that was found. */
  final long skew;

  LogLine last;
  @Nullable Nid peer;
  boolean initiator;
  boolean keyed;
  boolean sawIdle;
  @Nullable MessageType type;
  @Nullable TnState state;
  int endpoint;
  int size;
  int status;
  int sessionKey = UNKNOWN;
  int mrKey = UNKNOWN;
  int responseEndpoint = UNKNOWN;

  /** Where it posted its tagged receive or, as a target, its response. */
  @Nullable LogLine posted;

  @Nullable KfilndPacket response;
  int responseStatus;
  @Nullable LogLine requested;
  @Nullable Step acknowledged;
  @Nullable Step received;
  @Nullable Step withdrawn;
  @Nullable Step delivered;
  @Nullable LogLine timedOut;
  @Nullable LogLine freed;

  /** How many statements had been read when it was closed, or never. */
  long closedAt = Long.MAX_VALUE;

  private final List<LogLine> lines = new ArrayList<>();
  private final List<Step> steps = new ArrayList<>();

  LoggedTn(Statement.Subject subject, LogLine line, long skew) {
    this.skew = skew;
    local = subject.local();
    id = subject.id();
    first = line;
    last = line;
  }

  /** Whether the statement cannot be this transaction's, so that its id has been reused. */
  boolean isSucceededBy(LogLine line, Statement.Subject subject, Statement.Detail detail) {
    // The console has no line for the end of a transaction, but each times out only once.
    if (detail == Statement.Plain.TIMED_OUT
        && timedOut != null
        && line.time() - timedOut.time() > Time.SECOND) {
      return true;
    }
    if (peer != null
        && subject.peer() != null
        && (!peer.equals(subject.peer()) || initiator != subject.initiator())) {
      return true;
    }
    if (state == null || state == TnState.IDLE) {
      return false;
    }
    if (detail instanceof Statement.Handling handling) {
      return handling.state() == TnState.IDLE
          || (handling.state() != state
              && (handling.state() == TnState.TAGGED_RECV_POSTED
                  || handling.state() == TnState.IMM_RECV));
    }
    return detail instanceof Statement.ReceivePosted
        || (detail instanceof Statement.Sized && state != TnState.IMM_RECV);
  }

  void take(LogLine line, Statement.Subject subject, Statement.Detail detail) {
    last = line;
    keep(lines, line);
    identify(subject);
    if (detail instanceof Statement.Handling handling) {
      handle(new Step(line, handling.state(), handling.event(), handling.status()));
    } else if (detail instanceof Statement.Moved moved) {
      state = moved.to();
    } else if (detail instanceof Statement.StatusSet set) {
      status = set.status();
    } else if (detail instanceof Statement.Sized sized) {
      type = sized.type();
      size = sized.bytes();
    } else if (detail instanceof Statement.ReceivePosted receive) {
      posted = line;
      takeTag(receive.tag());
    } else if (detail instanceof Statement.ResponsePosted post) {
      posted = line;
      response = post.packet();
      takeTag(post.tag());
      responseEndpoint = known(post.endpoint(), responseEndpoint);
    } else if (detail instanceof Statement.SendPosted) {
      requested = line;
    } else if (detail == Statement.Plain.TIMED_OUT) {
      timedOut = line;
    } else if (detail == Statement.Plain.FREED) {
      freed = line;
    }
  }

  private void identify(Statement.Subject subject) {
    endpoint = subject.endpoint();
    keyed = subject.keyed();
    if (subject.peer() != null) {
      peer = subject.peer();
      initiator = subject.initiator();
    }
    type = subject.type() == null ? type : subject.type();
    // A tag has room for only the low half of a session key.
    sessionKey =
        subject.sessionKey() == UNKNOWN
            ? sessionKey
            : Tag.sessionKey(Tag.of(subject.sessionKey(), 0));
    mrKey = known(subject.mrKey(), mrKey);
    responseEndpoint = initiator ? endpoint : known(subject.responseEndpoint(), responseEndpoint);
  }

  private void takeTag(int tag) {
    mrKey = Tag.mrKey(tag);
    sessionKey = Tag.sessionKey(tag) == 0 ? sessionKey : Tag.sessionKey(tag);
  }

  private void handle(Step step) {
    keep(steps, step);
    state = step.state();
    sawIdle |= state == TnState.IDLE;
    switch (step.event()) {
      case INIT_BULK -> {
        if (state == TnState.TAGGED_RECV_POSTED) {
          requested = step.line();
          posted = posted == null ? step.line() : posted;
        }
      }
      case TX_OK, TX_FAIL -> acknowledged = acknowledged == null ? step : acknowledged;
      case TAG_RX_OK -> received = step;
      case TAG_RX_FAIL, TAG_RX_CANCEL -> withdrawn = step;
      case TAG_TX_OK, TAG_TX_FAIL -> delivered = step;
      case TIMEOUT -> timedOut = timedOut == null ? step.line() : timedOut;
      case SKIP_TAG_RMA -> responseStatus = step.status();
      case RX_HELLO -> type = type == null ? MessageType.HELLO_REQ : type;
      default -> {}
    }
  }

  private static int known(int value, int otherwise) {
    return value == UNKNOWN ? otherwise : value;
  }

  /** Replays can go on for thousands of lines, and the middle of those tells nothing. */
  private static <T> void keep(List<T> kept, T item) {
    if (kept.size() == 2 * LINES_KEPT_AT_EACH_END) {
      kept.remove(LINES_KEPT_AT_EACH_END);
    }
    kept.add(item);
  }

  /** When it posted its receive or its response, or else when the log first shows it. */
  public long postedAt() {
    return posted == null ? first.time() : posted.time();
  }

  /** When it sent its request, or else when the log first shows it. */
  public long requestedAt() {
    return requested == null ? postedAt() : requested.time();
  }

  /** Whether its receive went away with no response, so that one may still be on its way. */
  boolean isAbandoned() {
    return received == null;
  }

  boolean isDelivered() {
    return delivered != null && delivered.event() == TnEvent.TAG_TX_OK;
  }

  /** The fabric says so only of a response that found no receive. */
  boolean isRefused() {
    return delivered != null && delivered.status() == Errno.EREMOTEIO.status();
  }

  /** False only if the log shows both session keys, and they differ. */
  boolean mayShareTag(LoggedTn other) {
    return sessionKey == UNKNOWN || other.sessionKey == UNKNOWN || sessionKey == other.sessionKey;
  }

  /** Its status at the end, also where an excerpt lacks the line that set it. */
  public int outcome() {
    if (status != 0 || sawIdle) {
      return status;
    }
    if (timedOut != null && withdrawn != null) {
      return Errno.ETIMEDOUT.status();
    }
    return steps.stream().mapToInt(Step::status).filter(each -> each != 0).findFirst().orElse(0);
  }

  /** Such as {@code tag 0x10004}, or {@code key 0x4} where the log lacks the session key. */
  public String tagText() {
    return sessionKey == UNKNOWN
        ? "key " + Tag.format(mrKey)
        : "tag " + Tag.format(Tag.of(sessionKey, mrKey));
  }

  /** What it is, in a word or two: {@code GET}, {@code write}, {@code status -61 (ENODATA)}. */
  public String noun() {
    if (response != null) {
      return response == KfilndPacket.TAGGED_SEND
          ? "status " + Errno.describe(responseStatus)
          : Names.of(response);
    }
    return type == null
        ? "transaction"
        : switch (type) {
          case BULK_GET_REQ -> "GET";
          case BULK_PUT_REQ -> "PUT";
          case IMMEDIATE -> "message";
          case HELLO_REQ, HELLO_RSP -> "hello";
        };
  }

  /** Such as {@code the GET posted at 1699200871.116064}. */
  String phrase() {
    return "the " + noun() + " posted at " + stamp(postedAt());
  }

  /** A time as its node logged it. */
  String stamp(long time) {
    return Units.formatStamp(time + skew);
  }

  List<LogLine> lines() {
    return lines;
  }

  List<Step> steps() {
    return steps;
  }

  /** The lines that mark its life, for a finding to cite. */
  Stream<LogLine> milestones() {
    return Stream.concat(
        Stream.of(posted == null ? first : posted, timedOut).filter(Objects::nonNull),
        Stream.of(received, withdrawn, delivered).filter(Objects::nonNull).map(Step::line));
  }
}
