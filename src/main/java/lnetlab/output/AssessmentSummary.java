package lnetlab.output;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import lnetlab.core.time.Time;
import lnetlab.io.Brackets;
import lnetlab.io.Durations;
import lnetlab.io.Names;
import lnetlab.result.Assessment;
import lnetlab.result.Impact;
import lnetlab.result.Verdict;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;

/** An assessment in words, for the terminal and for its page. */
public final class AssessmentSummary {
  private AssessmentSummary() {}

  public static String verdict(Assessment assessment) {
    if (assessment.baseline().impact() == Impact.FAILED) {
      return "operations fail even with no fault";
    }
    List<Assessment.Outage> failing = having(assessment, Impact.FAILED);
    if (!failing.isEmpty()) {
      return "a single failure can "
          + (failing.stream().allMatch(outage -> outage.failed() == 0)
              ? "get clients evicted"
              : failing.stream().allMatch(outage -> outage.evictions() == 0)
                  ? "make operations fail"
                  : "make operations fail and get clients evicted");
    }
    return having(assessment, Impact.DELAYED).stream()
        .map(Assessment.Outage::longestWait)
        .max(Comparator.naturalOrder())
        .map(wait -> "single failures delay jobs by up to " + rough(wait) + ", and fail none")
        .orElse("jobs noticed none of the single failures that were tried");
  }

  public static List<Assessment.Outage> having(Assessment assessment, Impact impact) {
    return assessment.outages().stream().filter(outage -> outage.impact() == impact).toList();
  }

  public static String heading(Impact impact) {
    return switch (impact) {
      case FAILED -> "Errors or evictions";
      case DELAYED -> "Jobs wait, and then go on";
      case NONE -> "Jobs do not notice";
    };
  }

  /** Such as {@code the link of one server (10.2.0.[1-16]@o2ib2)}. */
  public static String part(Assessment.Outage outage) {
    boolean one = outage.alike().size() == 1;
    String role = outage.role();
    return (outage.kind() == Assessment.Kind.LINK
            ? (one ? "the link " : "a " + role + "'s link ")
            : one ? "the " + role + " " : "a " + role + " ")
        + (one ? outage.target() : "(" + names(outage.alike()) + ")");
  }

  public static String loss(Assessment.Outage outage) {
    return "Losing " + part(outage) + " for " + rough(outage.seconds());
  }

  /** What it does and to whom, as the rest of a sentence that begins with its {@link #loss}. */
  public static String effect(Assessment.Outage outage) {
    List<String> harms = new ArrayList<>();
    if (outage.evictions() > 0) {
      harms.add(
          "gets "
              + whom(outage.evicted())
              + " evicted"
              + (outage.evictionsFelt() == 0
                  ? " from idle connections, which only the servers' logs show"
                  : ""));
    }
    if (outage.failed() > 0) {
      harms.add(
          "fails "
              + Names.count(outage.failed(), "operation")
              + (outage.failedOn().equals(outage.evicted())
                  ? " there"
                  : " on " + whom(outage.failedOn())));
      int others = outage.affected().size() - outage.failedOn().size();
      if (others > 0) {
        harms.add("delays " + Names.count(others, "other node"));
      }
    } else if (!outage.affected().isEmpty()) {
      harms.add("delays " + whom(outage.affected()) + " by up to " + rough(outage.longestWait()));
    }
    if (outage.verdict() != Verdict.SAFE) {
      harms.add("ends in a violation, which its run explains");
    }
    return (harms.isEmpty()
            ? "delays nothing by as much as a second"
            : String.join(", and ", harms))
        + ".";
  }

  /** The sentences on what would have spared jobs. */
  public static List<String> advice(Assessment.Outage outage) {
    List<String> advice = new ArrayList<>();
    BigDecimal longest = outage.longestWithoutEviction();
    if (longest != null) {
      advice.add(
          longest.signum() == 0
              ? "Even an outage of 5s evicts"
                  + (outage.evictionsFelt() == 0
                      ? ", if a goodbye to a server is lost."
                      : " somebody.")
              : "An outage of " + rough(longest) + " evicted nobody.");
    }
    Assessment.Cure cure = outage.remedy();
    if (cure != null) {
      advice.add(
          "With %s, jobs only waited, for up to %s."
              .formatted(cure.setting(), rough(cure.longestWait())));
    } else if (outage.impact() == Impact.FAILED) {
      advice.add("No longer timeout was found that spares jobs.");
    }
    return advice;
  }

  /** What each setting that spared jobs makes worse. */
  public static List<String> costs(Assessment assessment) {
    return assessment.outages().stream()
        .flatMap(outage -> Stream.ofNullable(outage.remedy()))
        .map(cure -> cure.setting() + " has a price. " + cure.cost())
        .distinct()
        .toList();
  }

  /** Those with this impact, but for each that tells the same as a longer outage of its part. */
  public static List<Assessment.Outage> telling(Assessment assessment, Impact impact) {
    List<Assessment.Outage> all = having(assessment, impact);
    return all.stream()
        .filter(
            outage ->
                all.stream()
                    .noneMatch(
                        longer ->
                            longer.kind() == outage.kind()
                                && longer.target().equals(outage.target())
                                && longer.seconds().compareTo(outage.seconds()) > 0
                                && effect(longer).equals(effect(outage))))
        .toList();
  }

  public static List<String> singlePoints(Assessment assessment) {
    return assessment.singlePointsOfFailure().stream()
        .sorted(Comparator.comparing(outage -> outage.kind() == Assessment.Kind.LINK))
        .map(
            outage ->
                "%s is a single point of failure for %s."
                    .formatted(StringUtils.capitalize(part(outage)), whom(outage.cutOff())))
        .toList();
  }

  public static String scope(Assessment assessment) {
    return "With no fault, the longest of %s took %s. Each kind of part failed alone, at up to three instants with requests in flight, and the worst counts. Double failures, degraded links, disks and other workloads were not looked at."
        .formatted(
            Names.count(assessment.baseline().operations(), "operation"),
            rough(assessment.baseline().longestWait()));
  }

  public static String names(List<String> names) {
    return Names.some(Brackets.folded(names));
  }

  private static String whom(List<String> nodes) {
    return Brackets.fold(nodes).length() <= 40
        ? names(nodes)
        : Names.count(nodes.size(), "node")
            + " from "
            + nodes.get(0)
            + " to "
            + nodes.get(nodes.size() - 1);
  }

  public static String rough(BigDecimal seconds) {
    return Durations.rough(Time.ofSeconds(seconds));
  }

  public static String of(Assessment assessment) {
    StringBuilder text =
        new StringBuilder(assessment.scenario() + ": " + verdict(assessment) + "\n");
    assessment.warnings().forEach(warning -> text.append(wrapped("Warning: " + warning, "")));
    List<String> points = singlePoints(assessment);
    text.append(points.isEmpty() ? "" : "\n");
    points.forEach(point -> text.append(wrapped(point, "")));
    for (Impact impact : List.of(Impact.FAILED, Impact.DELAYED, Impact.NONE)) {
      List<Assessment.Outage> outages = telling(assessment, impact);
      text.append(outages.isEmpty() ? "" : "\n" + heading(impact) + ":\n");
      for (Assessment.Outage outage : outages) {
        text.append(wrapped(loss(outage) + " " + effect(outage), "  "));
        text.append(
            advice(outage).isEmpty() ? "" : wrapped(String.join(" ", advice(outage)), "    "));
      }
    }
    costs(assessment).forEach(cost -> text.append('\n').append(wrapped(cost, "")));
    return text + "\n" + wrapped(scope(assessment), "");
  }

  private static String wrapped(String sentence, String indent) {
    return indent
        + WordUtils.wrap(
            Names.printable(sentence),
            108 - indent.length(),
            "\n" + indent + (indent.length() == 2 ? "  " : ""),
            false)
        + "\n";
  }
}
