package lnetlab.logs.kfilnd;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import lnetlab.app.workload.OpKind;
import lnetlab.core.time.Time;
import lnetlab.io.Dates;
import lnetlab.kfilnd.Kfilnd;
import lnetlab.kfilnd.KfilndPacket;
import lnetlab.kfilnd.MessageType;
import lnetlab.kfilnd.TnEvent;
import lnetlab.kfilnd.TnState;
import lnetlab.lnd.Header;
import lnetlab.net.Stage;
import lnetlab.release.Release;
import lnetlab.scenario.ScenarioFile;
import lnetlab.scenario.fault.Chance;
import lnetlab.scenario.fault.Delay;
import lnetlab.scenario.fault.Drop;
import lnetlab.scenario.fault.FailLocFault;
import lnetlab.scenario.fault.Fault;
import lnetlab.scenario.fault.PacketFilter;
import lnetlab.scenario.fault.PowerOff;
import lnetlab.scenario.fault.ReceiveError;
import lnetlab.scenario.fault.Timing;
import lnetlab.scenario.spec.DriverSpec;
import lnetlab.scenario.spec.NodeSpec;
import lnetlab.scenario.spec.OperationSpec;
import lnetlab.scenario.spec.Sizes;
import lnetlab.scenario.spec.When;
import org.jspecify.annotations.Nullable;

/** Writes the scenario in which the transfers of a finding happen again, at the log's times. */
final class FindingScenario {
  /** How a replay comes by the log's times. The first that reproduces the finding is taken. */
  enum Timekeeping {
    /** What the log shows to be prompt is left to the model, so it adapts to another release. */
    FREE,
    /** Every response lands when the log says, and other traffic takes no MR key. */
    PINNED
  }

  /** A response that lands this soon after it could was not held. */
  private static final long PROMPT = 25 * Time.MICROSECOND;

  /** How long the model lets a response wait for its receive. */
  private static final long MATCH_TIMEOUT = 500 * Time.MICROSECOND;

  private static final long LEAD_IN = 10 * Time.SECOND;

  /** The model's host handles a completion this long after the packet lands. */
  private static final long HOST_DELAY = 2 * Time.MICROSECOND;

  /** Anything quicker is a fabric at work, and needs no fault. */
  private static final long NOTICEABLE = Pairing.SLACK;

  /** A hello that the model sends by itself is answered within this. */
  private static final long QUICK_HELLO = 30 * Time.MICROSECOND;

  private static final int MOST_HELLOS = 8;

  private final List<TnFinding> findings;
  private final Hosts hosts;
  private final Timekeeping timekeeping;
  private final List<Transfer> transfers;
  private final long origin;
  private final long end;
  private final List<Fault> faults = new ArrayList<>();

  private FindingScenario(List<TnFinding> findings, Hosts hosts, Timekeeping timekeeping) {
    this.timekeeping = timekeeping;
    this.findings = findings;
    this.hosts = hosts;
    transfers =
        findings.stream()
            .flatMap(each -> each.cast().stream())
            .distinct()
            .sorted(Comparator.comparingLong(each -> each.either().first.time()))
            .toList();
    // Not a whole second of the log, so that the replay is the same whatever its clock's error.
    origin = transfers.get(0).either().first.time() - LEAD_IN;
    end =
        transfers.stream()
            .flatMap(Transfer::sides)
            .mapToLong(tn -> tn.last.time())
            .max()
            .orElseThrow();
  }

  /** The findings must all be on one channel, and each must have a cast. */
  static ScenarioFile of(List<TnFinding> findings, Hosts hosts, Timekeeping timekeeping) {
    return new FindingScenario(findings, hosts, timekeeping).file();
  }

  private ScenarioFile file() {
    Transfer one = transfers.get(0);
    Map<String, Release> releases = hosts.releases();
    Release release =
        requireNonNull(
            releases.getOrDefault(
                one.initiator().toString(), releases.get(one.either().local.toString())));
    Release ofTarget = releases.getOrDefault(one.target().toString(), release);
    // A target's lines do not tell 2.15.57 from 2.15.60.
    boolean sameBuild =
        ofTarget.equals(release)
            || (ofTarget.equals(Release.V2_15_60) && release.equals(Release.V2_15_57));
    List<OperationSpec> workload =
        new ArrayList<>(List.of(operation("warm-up", origin, OpKind.PUT, 256, true)));
    for (int i = 0; i < transfers.size(); i++) {
      workload.add(
          replay(
              "transfer-" + (i + 1),
              transfers.get(i),
              i + 1 < transfers.size() ? transfers.get(i + 1) : null));
    }
    workload.addAll(greetings());
    return ScenarioFile.empty()
        .edit(
            draft -> {
              draft.version = ScenarioFile.FORMAT;
              draft.name = "incident";
              draft.description =
                  "Written by lnetlab diagnose: "
                      + Dates.within(findings.get(0).message())
                      + ". Time 0 is "
                      + Dates.exact(origin)
                      + " in the log.";
              draft.driver = DriverSpec.of(release, timeout());
              draft.nodes.put("initiator", NodeSpec.of(one.initiator()));
              draft.nodes.put(
                  "target",
                  NodeSpec.of(one.target())
                      .withDriver(sameBuild ? null : DriverSpec.of(ofTarget, null)));
              draft.workload.addAll(workload);
              draft.faults.addAll(faults);
            });
  }

  /**
   * Other traffic matters only through the hellos that it sets off. So each hello that no transfer
   * here caused gets a PUT in its place.
   */
  private List<OperationSpec> greetings() {
    Transfer one = transfers.get(0);
    List<Hellos.Hello> hellos =
        hosts.hellos.between(one.initiator(), one.target()).stream()
            .filter(
                hello -> hello.sent > one.either().first.time() + QUICK_HELLO && hello.sent <= end)
            .toList();
    List<OperationSpec> messages = new ArrayList<>();
    for (Hellos.Hello hello :
        hellos.subList(Math.max(0, hellos.size() - MOST_HELLOS), hellos.size())) {
      int cause =
          IntStream.range(0, transfers.size())
              .filter(
                  i ->
                      transfers.get(i).request() != null
                          && Math.abs(transfers.get(i).either().first.time() - hello.sent)
                              <= HOST_DELAY)
              .findFirst()
              .orElse(-1);
      String id = cause < 0 ? "hello-" + (messages.size() + 1) : "transfer-" + (cause + 1);
      if (cause < 0) {
        boolean bulk = hello.forBulk && timekeeping == Timekeeping.FREE;
        messages.add(operation(id, hello.sent, OpKind.PUT, bulk ? Header.MAX_SIZE : 256, true));
      }
      if (hello.arrived != Time.NEVER && hello.arrived - hello.sent > QUICK_HELLO / 2) {
        delay(id, KfilndPacket.HELLO_REQUEST, null, hello.arrived - HOST_DELAY);
      }
      if (hello.answered != Time.NEVER && hello.answered - hello.sent > QUICK_HELLO) {
        delay(id, KfilndPacket.HELLO_RESPONSE, null, hello.answered - HOST_DELAY);
      }
    }
    return messages;
  }

  /**
   * The timeout that the log shows or, if none fired there, one that fits between the transfers.
   */
  private @Nullable Long timeout() {
    OptionalLong seen =
        transfers.stream()
            .flatMap(Transfer::sides)
            .filter(tn -> tn.timedOut != null && tn.posted != null)
            .mapToLong(tn -> requireNonNull(tn.timedOut).time() - tn.first.time())
            .min();
    long timeout = seen.orElse(Time.NEVER);
    for (int i = 0; i + 1 < transfers.size(); i++) {
      if (transfers.get(i).request() == null) {
        long gap =
            transfers.get(i + 1).either().first.time() - transfers.get(i).either().first.time();
        timeout =
            Math.min(
                timeout,
                Math.min(
                    gap - Time.SECOND,
                    seen.orElse(
                        new Kfilnd().defaults(Release.DEFAULT).timeoutSeconds() * Time.SECOND)));
      }
    }
    if (timeout == Time.NEVER) {
      // None fired, so it was longer than any wait that the log shows.
      long longest =
          transfers.stream()
              .map(Transfer::either)
              .mapToLong(tn -> tn.last.time() - tn.first.time())
              .max()
              .orElse(0);
      timeout = longest + 2 * Time.SECOND;
      if (timeout < new Kfilnd().defaults(Release.V2_15_57).timeoutSeconds() * Time.SECOND) {
        return null;
      }
    }
    return Math.max(1, (timeout + Time.MILLISECOND) / Time.SECOND) * Time.SECOND;
  }

  private OperationSpec replay(String id, Transfer transfer, @Nullable Transfer next) {
    LoggedTn request = transfer.request();
    LoggedTn answer = transfer.answer();
    LoggedTn known = transfer.either();
    boolean put = known.type == MessageType.BULK_PUT_REQ;
    boolean matched =
        answer != null
            ? answer.response != KfilndPacket.TAGGED_SEND
            : known.received == null || known.received.status() == 0 || tookAnother(known);
    if (request != null) {
      disturbRequest(id, put ? KfilndPacket.PUT_REQUEST : KfilndPacket.GET_REQUEST, transfer, next);
    }
    KfilndPacket response =
        matched ? (put ? KfilndPacket.READ : KfilndPacket.WRITE) : KfilndPacket.TAGGED_SEND;
    if (answer != null && answer.postedAt() - answer.first.time() > NOTICEABLE) {
      busy(
          "target",
          "FAIL_" + response.name() + "_EAGAIN",
          answer.first.time() - NOTICEABLE,
          // The retry that went through must find the fault over.
          answer.postedAt() - Time.MICROSECOND);
    }
    long landing = landing(transfer);
    boolean overtakesAck =
        request != null
            && request.received != null
            && request.received.state() == TnState.WAIT_COMP;
    if (!isLeftToTheModel(transfer)
        && (!overtakesAck || landing - known.requestedAt() > NOTICEABLE)) {
      delay(id, response, null, landing);
    }
    int size =
        known.size > Kfilnd.MAX_IMMEDIATE ? Math.min(known.size, Header.MAX_SIZE) : Header.MAX_SIZE;
    return operation(id, known.first.time(), put ? OpKind.PUT : OpKind.GET, size, matched);
  }

  private boolean isLeftToTheModel(Transfer transfer) {
    LoggedTn answer = transfer.answer();
    LoggedTn receiver = transfer.landedIn();
    long landing = landing(transfer);
    return timekeeping == Timekeeping.FREE
        && answer != null
        && receiver != null
        && !receiver.equals(transfer.request())
        && landing - answer.postedAt() < MATCH_TIMEOUT
        && landing - Math.max(answer.postedAt(), receiver.postedAt()) <= PROMPT;
  }

  private void delay(String id, KfilndPacket packet, @Nullable Stage stage, long arrival) {
    faults.add(Delay.until(PacketFilter.of(id, packet), stage, Chance.ALL, at(arrival)));
  }

  private void busy(String node, String failLoc, long from, long until) {
    faults.add(new FailLocFault(List.of(node), failLoc, null, Timing.between(at(from), at(until))));
  }

  private boolean tookAnother(LoggedTn request) {
    return findings.stream()
        .anyMatch(
            each -> each.kind() == TnFinding.Kind.MISDELIVERY && request.equals(each.victim()));
  }

  /** A response that the log never sees land is held until the incident is over. */
  private long landing(Transfer transfer) {
    LoggedTn receiver = transfer.landedIn();
    LoggedTn request = transfer.request();
    if (receiver == null && transfer.answer() == null && request != null) {
      receiver = request.received != null && !tookAnother(request) ? request : heirOf(transfer);
    }
    return receiver == null || receiver.received == null
        ? end + Time.SECOND
        : receiver.received.time() - HOST_DELAY;
  }

  /** The receive that is thought to have taken this transfer's response, which the log lacks. */
  private @Nullable LoggedTn heirOf(Transfer transfer) {
    return findings.stream()
        .filter(
            each ->
                each.kind() == TnFinding.Kind.MISDELIVERY
                    && each.culprit() == null
                    && each.cast().indexOf(transfer) > 0)
        .findFirst()
        .map(TnFinding::victim)
        .orElse(null);
  }

  private void disturbRequest(
      String id, KfilndPacket packet, Transfer transfer, @Nullable Transfer next) {
    LoggedTn request = requireNonNull(transfer.request());
    LoggedTn answer = transfer.answer();
    LoggedTn.Step acknowledged = request.acknowledged;
    long arrival = answer == null ? request.requestedAt() : answer.first.time();
    if (arrival - request.requestedAt() > NOTICEABLE) {
      boolean waitedInHost = acknowledged != null && acknowledged.time() < arrival - NOTICEABLE;
      delay(
          id,
          packet,
          waitedInHost ? Stage.RECEIVE : Stage.WIRE,
          arrival - (waitedInHost ? 0 : HOST_DELAY));
    }
    if (acknowledged != null && acknowledged.status() != 0) {
      faults.add(
          new Drop(
              PacketFilter.of(id, packet),
              Stage.ACK,
              Chance.ALL,
              acknowledged.status(),
              at(completionOf(acknowledged, transfer)),
              Timing.ALWAYS));
    } else if (acknowledged != null
        && (acknowledged.state() != TnState.WAIT_COMP
            || acknowledged.time() - arrival > NOTICEABLE)) {
      // The model's own acknowledgement takes two latencies, and this one must come after the
      // response.
      long after =
          Math.max(
              completionOf(acknowledged, transfer), request.requestedAt() + 100 * Time.MICROSECOND);
      delay(id, packet, Stage.ACK, after);
    }
    LoggedTn.Step withdrawn = request.withdrawn;
    if (withdrawn != null && withdrawn.state() == TnState.TAGGED_RECV_POSTED) {
      // Only a post that is being replayed keeps a transaction there.
      busy("initiator", "FAIL_SEND_EAGAIN", request.first.time(), withdrawn.time());
    }
    if (withdrawn != null && withdrawn.event() == TnEvent.TAG_RX_FAIL) {
      faults.add(
          new ReceiveError(id, withdrawn.status(), Timing.from(at(withdrawn.time() - HOST_DELAY))));
    } else if (next != null && withdrawn == null && request.received == null) {
      // Only a reboot frees a key with no line to say so.
      long gap = next.either().first.time() - request.last.time();
      faults.add(
          new PowerOff(
              List.of("initiator"),
              null,
              Timing.between(
                  at(request.last.time() + Math.min(gap / 2, Time.SECOND)),
                  at(next.either().first.time()))));
    }
  }

  /**
   * When a request's completion comes. Two lines of one microsecond keep the order of their states.
   */
  private long completionOf(LoggedTn.Step acknowledged, Transfer transfer) {
    long logged = acknowledged.time() - HOST_DELAY;
    return acknowledged.state() == TnState.WAIT_SEND_COMP
        ? Math.max(logged, landing(transfer) + HOST_DELAY + Time.MICROSECOND)
        : logged;
  }

  private OperationSpec operation(String id, long time, OpKind kind, int size, boolean matched) {
    return new OperationSpec(
        id,
        at(time),
        kind,
        List.of("initiator"),
        List.of("target"),
        Sizes.of(size),
        OperationSpec.Repetition.ONCE,
        new OperationSpec.Addressing(null, null, matched ? null : Boolean.FALSE, null, null, null),
        OperationSpec.FileIo.NONE);
  }

  private When at(long time) {
    return When.at(Math.max(0, time - origin));
  }
}
