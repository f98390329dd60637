package lnetlab.logs.kfilnd;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Nid;
import lnetlab.io.Dates;
import lnetlab.io.Durations;
import lnetlab.io.Names;
import lnetlab.kfilnd.MessageType;
import lnetlab.lnd.Tag;
import lnetlab.logs.LogLine;
import lnetlab.logs.diagnosis.DriverAnalysis;
import lnetlab.output.report.Report;
import lnetlab.output.report.Timeline;
import lnetlab.output.report.Tone;
import org.jspecify.annotations.Nullable;

/** Draws the transfers of the findings. */
final class TransferPicture {

  private static final int MOST_DRAWN = 12;
  private static final int MOST_TOLD = 32;

  private final List<Nid> nodes;
  private final Timeline timeline;
  private final Set<LoggedTn> wronged = new HashSet<>();

  /** Transfers get numbers, since the driver's ids are reused and mean nothing across nodes. */
  private final Map<LoggedTn, String> names = new HashMap<>();

  private final Map<LoggedTn, Integer> indexes = new HashMap<>();

  private TransferPicture(List<Transfer> transfers, List<TnFinding> findings) {
    nodes =
        transfers.stream()
            .flatMap(each -> Stream.of(each.initiator(), each.target()))
            .distinct()
            .toList();
    timeline = new Timeline(nodes.stream().map(Nid::toString).toList());
    findings.forEach(
        finding ->
            Stream.of(finding.victim(), finding.culprit())
                .filter(Objects::nonNull)
                .forEach(wronged::add));
    for (int i = 0; i < transfers.size(); i++) {
      MessageType type = transfers.get(i).either().type;
      String name =
          (type == MessageType.BULK_GET_REQ
                  ? "GET "
                  : type == MessageType.BULK_PUT_REQ ? "PUT " : "message ")
              + (i + 1);
      transfers.get(i).sides().forEach(tn -> names.putIfAbsent(tn, name));
    }
    transfers.forEach(this::draw);
    for (TnFinding finding : findings) {
      LoggedTn victim = finding.victim();
      if (indexes.containsKey(victim)) {
        LoggedTn culprit = finding.culprit();
        String what =
            culprit != null && names.containsKey(culprit)
                ? "response for " + names.get(culprit) + " lands"
                : Names.of(finding.kind());
        mark(victim, finding.time(), what + " in " + names.get(victim), Tone.WRONG);
      }
    }
    timeline.marks().sort(Comparator.comparingLong(Timeline.Mark::time));
  }

  static DriverAnalysis.Picture of(Transactions.Verdict verdict) {
    List<TnFinding> subjects =
        verdict.findings().isEmpty() ? verdict.hazards() : verdict.findings();
    List<Transfer> transfers =
        (subjects.isEmpty()
                ? verdict.sample().stream().limit(MOST_DRAWN)
                : subjects.stream().limit(MOST_DRAWN).flatMap(each -> each.cast().stream()))
            .distinct()
            .sorted(Comparator.comparingLong(each -> each.either().first.time()))
            .toList();
    TransferPicture drawing = new TransferPicture(transfers, verdict.findings());
    return new DriverAnalysis.Picture(
        drawing.timeline,
        drawing.story(!subjects.isEmpty()),
        subjects.isEmpty()
            ? "The charts show the first transfers of the log."
            : "The charts show the transfers of "
                + (subjects.size() > MOST_DRAWN ? "the first " + MOST_DRAWN : "the")
                + (verdict.findings().isEmpty() ? " hazards." : " findings."));
  }

  private Report.Grid story(boolean worthTelling) {
    List<List<String>> rows = new ArrayList<>(List.of(List.of("time", "node", "event")));
    timeline.marks().stream()
        .limit(worthTelling ? MOST_TOLD : 0)
        .forEach(
            mark ->
                rows.add(
                    List.of(
                        Dates.exact(mark.time()),
                        timeline.lanes().get(mark.lane()),
                        mark.label())));
    return new Report.Grid("What happened", rows);
  }

  private void draw(Transfer transfer) {
    LoggedTn request = transfer.request();
    LoggedTn answer = transfer.answer();
    if (request != null && add(request)) {
      drawRequest(request, answer);
    }
    if (answer != null && add(answer) && answer.response != null) {
      drawResponse(answer, transfer.landedIn());
    }
  }

  private boolean add(LoggedTn tn) {
    if (indexes.putIfAbsent(tn, timeline.transactions().size()) != null) {
      return false;
    }
    List<List<String>> states =
        new ArrayList<>(List.of(List.of("time", "state", "event", "status")));
    tn.steps()
        .forEach(
            step ->
                states.add(
                    List.of(
                        Dates.exact(step.time()),
                        step.state().name(),
                        step.event().name(),
                        Errno.describe(step.status()))));
    timeline
        .transactions()
        .add(
            new Timeline.Tn(
                nodes.indexOf(tn.local),
                names.get(tn)
                    + ": transaction "
                    + tn.id
                    + ", "
                    + (tn.initiator ? "initiator" : "target")
                    + " on "
                    + tn.local,
                tn.first.time(),
                tn.last.time(),
                tone(tn),
                new Report.Grid("", states),
                LogLine.cite(tn.lines())));
    return true;
  }

  private Tone tone(LoggedTn tn) {
    return wronged.contains(tn)
        ? Tone.WRONG
        : tn.freed != null && tn.outcome() == 0 ? Tone.GOOD : Tone.FAILED;
  }

  private void drawRequest(LoggedTn tn, @Nullable LoggedTn answer) {
    String name = requireNonNull(names.get(tn));
    LoggedTn.Step acknowledged = tn.acknowledged;
    if (tn.requested != null) {
      boolean arrived =
          answer != null
              || tn.received != null
              || (acknowledged != null && acknowledged.status() == 0);
      long ended =
          answer != null
              ? answer.first.time()
              : acknowledged != null ? acknowledged.time() : tn.requestedAt();
      arrow(
          tn,
          tn.requestedAt(),
          ended,
          arrived,
          (tn.posted == null ? "" : "request of ") + name,
          arrived ? Tone.PLAIN : Tone.FAILED);
    }
    if (KeySharers.of(tn) != null) {
      mark(tn, tn.postedAt(), name + " posts " + tn.tagText(), Tone.PLAIN);
      hold(
          tn,
          tn.received != null ? tn.received.time() : tn.last.time(),
          "receive of " + name,
          tone(tn));
    }
    if (acknowledged != null && acknowledged.status() != 0) {
      mark(tn, acknowledged.time(), name + " takes TX_FAIL " + acknowledged.status(), Tone.FAULT);
    }
    if (tn.timedOut != null) {
      mark(tn, tn.timedOut.time(), name + " times out", Tone.FAILED);
    } else if (tn.freed != null) {
      mark(
          tn,
          tn.freed.time(),
          name
              + (tn.outcome() == 0 ? " reports success" : " fails " + Errno.describe(tn.outcome())),
          tone(tn));
    }
  }

  private void drawResponse(LoggedTn tn, @Nullable LoggedTn landedIn) {
    long ended =
        landedIn != null && landedIn.received != null ? landedIn.received.time() : tn.last.time();
    boolean landed = landedIn != null || tn.isDelivered();
    Tone tone = wronged.contains(tn) ? Tone.WRONG : landed ? Tone.PLAIN : Tone.FAILED;
    String label = tn.noun() + " for " + names.get(tn);
    mark(tn, tn.postedAt(), label + " posted", Tone.PLAIN);
    arrow(
        tn,
        tn.postedAt(),
        ended,
        landed,
        label
            + (tone == Tone.WRONG
                ? ", lands " + Durations.rough(ended - tn.postedAt()) + " later"
                : ""),
        tone);
    hold(tn, ended, label, tone);
  }

  private void mark(LoggedTn tn, long time, String label, Tone tone) {
    timeline
        .marks()
        .add(new Timeline.Mark(indexOf(tn), nodes.indexOf(tn.local), time, label, tone));
  }

  /** The clocks of two nodes can put an arrival before its departure. */
  private void arrow(
      LoggedTn tn, long posted, long ended, boolean landed, String label, Tone tone) {
    timeline
        .arrows()
        .add(
            new Timeline.Arrow(
                indexOf(tn),
                nodes.indexOf(tn.local),
                nodes.indexOf(tn.peer),
                posted,
                Math.max(posted, ended),
                landed,
                label,
                tone));
  }

  /** Rows go by the MR key, since old targets log no more of the tag than that. */
  private void hold(LoggedTn tn, long end, String label, Tone tone) {
    KeySharers channel = KeySharers.of(tn);
    if (channel != null) {
      String tag =
          (tn.keyed ? tn.tagText() : "key " + Tag.format(tn.mrKey))
              + " of "
              + channel.initiator()
              + ", endpoint "
              + channel.endpoint()
              + ", for "
              + channel.target();
      timeline
          .holds()
          .add(
              new Timeline.Hold(
                  indexOf(tn),
                  tag,
                  !tn.initiator,
                  tn.postedAt(),
                  Math.max(tn.postedAt(), end),
                  label,
                  tone));
    }
  }

  private int indexOf(LoggedTn tn) {
    return requireNonNull(indexes.get(tn));
  }
}
