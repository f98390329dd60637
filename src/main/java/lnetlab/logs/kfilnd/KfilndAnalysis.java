package lnetlab.logs.kfilnd;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.io.Names;
import lnetlab.logs.LineSorter;
import lnetlab.logs.LogLine;
import lnetlab.logs.LogMessage;
import lnetlab.logs.LogPrefix;
import lnetlab.logs.Timestamps;
import lnetlab.logs.diagnosis.DriverAnalysis;
import lnetlab.logs.diagnosis.PeerSummary;

/** Keeps kfilnd's lines, puts them on one clock and in time order, and has them followed. */
final class KfilndAnalysis implements DriverAnalysis {
  /** A smaller correction is as likely to come from the fabric as from a clock. */
  private static final long WORTH_TELLING = 50 * Time.MICROSECOND;

  private final Options options;
  private final LineSorter sorter;
  private final StatementParser parser = new StatementParser();
  private final SkewEstimate estimate = new SkewEstimate();

  private final Set<Nid> logging = new HashSet<>();
  private final Set<Timestamps.Clock> clocks = EnumSet.noneOf(Timestamps.Clock.class);

  /** Each kind of warning is given once, with its first place. */
  private final Map<String, String> warnings = new LinkedHashMap<>();

  private boolean sawSteps;

  KfilndAnalysis(Options options) {
    this.options = options;
    sorter = new LineSorter(options.memory());
  }

  @Override
  public boolean take(LogMessage message) {
    LogLine line = message.line();
    if (!message.function().startsWith("kfilnd_")) {
      String traffic = Topology.unmodelledIn(message.parts());
      if (traffic != null) {
        warn(
            line,
            "this is "
                + traffic
                + " traffic, which is not modelled; the replay has only the direct kfilnd hop");
      }
      return false;
    }
    Statement statement = parser.parse(message.parts());
    if (statement == null) {
      warn(line, "this kfilnd line is cut short or garbled; it and any like it were skipped");
      return false;
    }
    Nid local = statement.node();
    if (local != null) {
      LogLine stated = line.earlierBy(options.skews().getOrDefault(local, 0L));
      sorter.add(stated);
      estimate.take(stated.time(), statement);

      logging.add(local);
      clocks.add(message.clock());
      sawSteps |= statement.detail() instanceof Statement.Handling;
    }
    return true;
  }

  private void warn(LogLine line, String what) {
    warnings.computeIfAbsent(what, unused -> line.place() + ": " + what);
  }

  @Override
  public Conclusion conclude() {
    boolean exactTimes =
        clocks.equals(Set.of(Timestamps.Clock.EPOCH))
            || clocks.equals(Set.of(Timestamps.Clock.UPTIME));
    Map<Nid, Long> found = exactTimes ? estimate.skews() : Map.of();
    Hosts hosts = new Hosts(options.release());
    Transactions transactions = new Transactions(hosts, found, exactTimes, options.memory());
    OneClock corrected = new OneClock(found, transactions::take);
    inOrder(corrected::take);
    corrected.finish();
    Transactions.Verdict verdict = transactions.finish();
    Map<String, Long> skews = new HashMap<>();
    found.forEach((nid, skew) -> skews.put(nid.toString(), skew));
    skews.values().removeIf(skew -> Math.abs(skew) < WORTH_TELLING);
    List<String> all = warnings(exactTimes);
    all.addAll(transactions.warnings(options.skews()));
    Replays replays = new Replays(verdict.findings(), hosts);
    return new Conclusion(
        replays.findings(),
        verdict.hazards().stream().map(hazard -> hazard.told(null, "")).toList(),
        verdict.peers(),
        hosts.releases(),
        skews,
        verdict.transactions(),
        all,
        blindSpots(verdict.peers()),
        replays.first(),
        TransferPicture.of(verdict));
  }

  private Statement read(LogLine line) {
    return requireNonNull(parser.parse(requireNonNull(LogPrefix.open(line.text()))));
  }

  /** A line that two overlapping files both have is given once. */
  private void inOrder(BiConsumer<LogLine, Statement> sink) {
    Map<String, LogLine> ofThisInstant = new HashMap<>();
    sorter.drain(
        line -> {
          if (!ofThisInstant.isEmpty() && isOver(ofThisInstant, line)) {
            ofThisInstant.clear();
          }
          LogLine twin = ofThisInstant.putIfAbsent(line.text(), line);
          if (twin == null || (twin.file().equals(line.file()) && twin.number() != line.number())) {
            sink.accept(line, read(line));
          }
        });
  }

  /** The limit on size is for logs with no times, which are all one instant. */
  private static boolean isOver(Map<String, LogLine> instant, LogLine next) {
    return instant.size() > 1_000 || instant.values().iterator().next().time() != next.time();
  }

  private List<String> warnings(boolean exactTimes) {
    List<String> all = new ArrayList<>(warnings.values());
    if (!exactTimes && logging.size() > 1) {
      all.add(
          "some lines have no time, whole seconds only, or another kind of clock, so their order across nodes is uncertain");
    }
    options.skews().keySet().stream()
        .filter(nid -> !logging.contains(nid))
        .forEach(nid -> all.add("--skew names " + nid + ", which logged no kfilnd transaction"));
    return all;
  }

  private List<String> blindSpots(List<PeerSummary> peers) {
    List<String> spots = new ArrayList<>();
    if (!logging.isEmpty() && !sawSteps) {
      spots.add(
          "With net debugging off, kfilnd logs no steps, so a misdelivery or a lost status cannot show.");
    }
    List<String> unheard =
        peers.stream()
            .map(PeerSummary::peer)
            .distinct()
            .filter(peer -> !logging.contains(Nid.parse(peer)))
            .toList();
    if (sawSteps && !unheard.isEmpty()) {
      spots.add(
          "One side is missing: a misdelivery shows only with kfilnd's lines from "
              + Names.some(unheard)
              + " too.");
    }
    return spots;
  }

  @Override
  public void close() {
    sorter.close();
  }
}
