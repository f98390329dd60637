package lnetlab.logs.kfilnd;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import lnetlab.core.address.Nid;
import lnetlab.logs.LogLine;
import lnetlab.logs.diagnosis.LogFinding;
import lnetlab.logs.diagnosis.PeerSummary;

/**
 * Follows the statements of a log in time order. It holds a bounded number of lines: transfers that
 * went well are forgotten, and those that may yet matter are kept.
 */
final class Transactions {
  /** What the transactions show. {@code sample} has the first few transfers. */
  record Verdict(
      List<TnFinding> findings,
      List<TnFinding> hazards,
      List<PeerSummary> peers,
      long transactions,
      List<Transfer> sample) {}

  private static final long BYTES_AROUND_A_LINE = 250;
  private static final int MOST_FINDINGS = 500;
  private static final int SAMPLE = 40;

  private record Name(Nid node, String id) {}

  private final Hosts hosts;
  private final Map<Nid, Long> skews;
  private final boolean exactTimes;
  private final long memory;
  private final Map<Name, LoggedTn> open = new LinkedHashMap<>();
  private final Map<KeySharers, List<LoggedTn>> channels = new LinkedHashMap<>();
  private final Set<LoggedTn> enrolled = new HashSet<>();
  private final PeerCounts peers = new PeerCounts();
  private final ClockCheck clocks = new ClockCheck();
  private final List<TnFinding> findings = new ArrayList<>();
  private final List<TnFinding> hazards = new ArrayList<>();
  private final Set<String> warnings = new LinkedHashSet<>();

  /** The first transactions, which are what a picture shows when nothing is wrong. */
  private final List<LoggedTn> sample = new ArrayList<>();

  /** The other side of each transaction that a picture or a replay may need. */
  private final Map<LoggedTn, Transfer> transfers = new HashMap<>();

  private final Set<LoggedTn> wanted = new HashSet<>();

  private long statements;
  private long lastSweep;
  private long readSinceSweep;
  private long transactions;

  /** {@code skews} has what was found of each clock, and taken off its times. */
  Transactions(Hosts hosts, Map<Nid, Long> skews, boolean exactTimes, long memory) {
    this.hosts = hosts;
    this.skews = skews;
    this.exactTimes = exactTimes;
    this.memory = memory;
  }

  void take(LogLine line, Statement statement) {
    statements++;
    Statement.Subject subject = statement.subject();
    if (subject != null) {
      hosts.observe(line, subject, statement.detail());
      follow(line, subject, statement);
    } else if (statement.detail() instanceof Statement.Allocated allocated) {
      hosts.observe(allocated, statement.function());
    }
    readSinceSweep += weight(line);
    if (readSinceSweep > memory) {
      sweep();
    }
  }

  private void follow(LogLine line, Statement.Subject subject, Statement statement) {
    Name name = new Name(subject.local(), subject.id());
    LoggedTn tn = open.get(name);
    if (tn == null || tn.isSucceededBy(line, subject, statement.detail())) {
      if (tn != null) {
        close(tn);
      }
      tn = new LoggedTn(subject, line, skews.getOrDefault(subject.local(), 0L));
      open.put(name, tn);
    }
    tn.take(line, subject, statement.detail());
    TnFinding breach = Breaches.inStatement(tn, line, statement.detail());
    if (breach != null) {
      reportBreach(tn, breach);
    }
    KeySharers channel = KeySharers.of(tn);
    if (channel != null && enrolled.add(tn)) {
      channels.computeIfAbsent(channel, unused -> new ArrayList<>()).add(tn);
    }
    if (tn.freed != null) {
      close(tn);
      open.remove(name);
    }
  }

  /** An LBUG replaces the forbidden step that led to it, and the console's copy of itself. */
  private void reportBreach(LoggedTn tn, TnFinding breach) {
    if (findings.size() < MOST_FINDINGS) {
      findings.removeIf(
          earlier -> breach.kind() == TnFinding.Kind.LBUG && isSameBreach(earlier, tn));
      wanted.add(tn);
    }
    report(breach);
  }

  private static boolean isSameBreach(TnFinding earlier, LoggedTn tn) {
    LoggedTn other = earlier.victim();
    return tn.equals(other)
        || (earlier.kind() == TnFinding.Kind.LBUG
            && other.local.equals(tn.local)
            && other.id.equals(tn.id)
            && !other.last.file().equals(tn.last.file()));
  }

  private void close(LoggedTn tn) {
    tn.closedAt = statements;
    transactions++;
    peers.count(tn);
    TnFinding lost = Breaches.lostStatus(tn, hosts.releaseOf(tn.local));
    if (lost != null) {
      reportBreach(tn, lost);
    }
    if (sample.size() < SAMPLE && tn.peer != null && (tn.type == null || !tn.type.isHello())) {
      sample.add(tn);
      wanted.add(tn);
    }
  }

  private void report(TnFinding finding) {
    boolean hazard = finding.confidence() == LogFinding.Confidence.POSSIBLE;
    List<TnFinding> list = hazard ? hazards : findings;
    if (list.size() < MOST_FINDINGS) {
      list.add(finding);
    } else {
      warnings.add(
          "there are more "
              + (hazard ? "hazards" : "findings")
              + " than the "
              + MOST_FINDINGS
              + " that are listed");
    }
  }

  /** Forgets what can no longer matter. If too much still can, it gives its verdict on that now. */
  private void sweep() {
    for (List<LoggedTn> channel : channels.values()) {
      Landings landings = new Landings(channel);
      Set<LoggedTn> suspects = new HashSet<>();
      Misdeliveries.in(landings, hosts, exactTimes)
          .forEach(
              finding -> finding.cast().stream().flatMap(Transfer::sides).forEach(suspects::add));
      channel.removeIf(
          tn ->
              !suspects.contains(tn)
                  && isSettled(landings.transferOf(tn), landings)
                  && retire(tn, landings));
    }
    channels.values().removeIf(List::isEmpty);
    if (weight(enrolled) + weight(open.values()) > 2 * memory) {
      warnings.add(
          "too many transfers were in doubt at once to keep them all, so a response that came later than that was not traced to its request");
      conclude();
    }
    lastSweep = statements;
    readSinceSweep = 0;
  }

  /** A transfer with one side missing waits a round, since the other may be about to come. */
  private boolean isSettled(Transfer transfer, Landings landings) {
    LoggedTn request = transfer.request();
    LoggedTn answer = transfer.answer();
    long closedBy = request != null && answer != null ? statements : lastSweep;
    return transfer.sides().allMatch(tn -> tn.closedAt <= closedBy)
        && (request == null || (!request.isAbandoned() && !landings.tookAnother(request)))
        && (answer == null
            || (answer.delivered != null && Objects.equals(transfer.landedIn(), request)));
  }

  private boolean retire(LoggedTn tn, Landings landings) {
    clocks.count(tn, landings);
    if (wanted.contains(tn)) {
      transfers.put(tn, landings.transferOf(tn));
    }
    return enrolled.remove(tn);
  }

  private void conclude() {
    open.values().forEach(this::close);
    open.clear();
    for (List<LoggedTn> channel : channels.values()) {
      Landings landings = new Landings(channel);
      Misdeliveries.in(landings, hosts, exactTimes).forEach(this::report);
      channel.forEach(tn -> retire(tn, landings));
    }
    channels.clear();
  }

  private static long weight(LogLine line) {
    return line.text().length() + BYTES_AROUND_A_LINE;
  }

  private static long weight(Collection<LoggedTn> held) {
    return held.stream().flatMap(tn -> tn.lines().stream()).mapToLong(Transactions::weight).sum();
  }

  Verdict finish() {
    conclude();
    return new Verdict(
        complete(findings),
        complete(hazards),
        peers.summaries(),
        transactions,
        sample.stream().map(this::transferOf).distinct().toList());
  }

  /** {@code stated} has the skews that the user gave. */
  List<String> warnings(Map<Nid, Long> stated) {
    Map<Nid, Long> all = new HashMap<>(stated);
    skews.forEach((nid, skew) -> all.merge(nid, skew, Long::sum));
    return Stream.concat(warnings.stream(), clocks.warnings(all).stream()).toList();
  }

  /** A finding about one transaction is made before its other side is known. */
  private List<TnFinding> complete(List<TnFinding> found) {
    return found.stream()
        .map(
            each ->
                each.cast().isEmpty() && each.victim().peer != null
                    ? each.withCast(List.of(transferOf(each.victim())))
                    : each)
        .sorted(Comparator.comparingLong(TnFinding::time))
        .toList();
  }

  private Transfer transferOf(LoggedTn tn) {
    return transfers.getOrDefault(
        tn, tn.initiator ? new Transfer(tn, null, null) : new Transfer(null, tn, null));
  }
}
