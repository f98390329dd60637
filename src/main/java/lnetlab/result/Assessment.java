package lnetlab.result;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What jobs would see of each single failure at a site. It has the shape of {@code
 * assessment.json}, and times are in seconds.
 *
 * @param outages the worst first
 */
public record Assessment(
    int version, String scenario, Baseline baseline, List<Outage> outages, List<String> warnings) {
  /** The version of the format. */
  public static final int FORMAT = 1;

  public static final Comparator<Outage> WORST_FIRST =
      Comparator.comparing(Outage::impact)
          .thenComparing(outage -> outage.failed() + outage.evictionsFelt())
          .thenComparing(Outage::evictions)
          .thenComparing(Outage::longestWait)
          .reversed();

  /** What fails: a router or a server, one interface's link, or every link of a switch. */
  public enum Kind {
    NODE,
    LINK,
    SWITCH
  }

  /** The run with no fault. */
  public record Baseline(Impact impact, long operations, BigDecimal longestWait) {}

  /**
   * One part's failure for one length of time, at the worst of the instants that were tried.
   *
   * @param target a name or a NID
   * @param alike all that it stands for, itself included
   * @param role {@code router}, {@code server} or {@code client} for a node and its links, or
   *     {@code switch}
   * @param failed how many operations failed or never ended
   * @param evictionsFelt those that a client found out about; the others struck idle connections,
   *     which hold nothing
   * @param affected the nodes whose operations were delayed or failed
   * @param failedOn those of them whose operations failed
   * @param cutOff the nodes that had no answer from some server for as long as it lasted
   * @param evicted the clients that were evicted
   * @param longestWithoutEviction if it evicts, the longest outage that was seen not to; 0 if even
   *     the shortest that was tried did
   * @param scenario a file that {@code run} repeats, or null from the Java API, which writes no
   *     files
   */
  public record Outage(
      Kind kind,
      String target,
      List<String> alike,
      String role,
      BigDecimal seconds,
      BigDecimal at,
      Impact impact,
      Verdict verdict,
      BigDecimal longestWait,
      long failed,
      long evictions,
      long evictionsFelt,
      List<String> affected,
      List<String> failedOn,
      List<String> cutOff,
      List<String> evicted,
      @Nullable BigDecimal longestWithoutEviction,
      @Nullable Cure remedy,
      @Nullable String scenario) {
    public Outage with(@Nullable BigDecimal longest, @Nullable Cure cure, @Nullable String file) {
      return new Outage(
          kind,
          target,
          alike,
          role,
          seconds,
          at,
          impact,
          verdict,
          longestWait,
          failed,
          evictions,
          evictionsFelt,
          affected,
          failedOn,
          cutOff,
          evicted,
          longest,
          cure,
          file);
    }

    /** Whether nothing stood in for it. A client's own link does not count. */
    public boolean cutsOthersOff() {
      return !cutOff.isEmpty() && !role.equals("client");
    }
  }

  /**
   * A setting with which the same outage failed nothing and evicted nobody.
   *
   * @param setting as {@code --set} takes it
   * @param longestWait in that run
   * @param cost what it makes worse
   * @param scenario a file that repeats that run, or null from the Java API
   */
  public record Cure(
      String setting, BigDecimal longestWait, String cost, @Nullable String scenario) {}

  /** The same with the worst outage first. */
  public Assessment ranked() {
    return new Assessment(
        version, scenario, baseline, outages.stream().sorted(WORST_FIRST).toList(), warnings);
  }

  public Impact worst() {
    return outages.stream()
        .map(Outage::impact)
        .reduce(baseline.impact(), (one, other) -> other.isWorseThan(one) ? other : one);
  }

  /** Whether {@code lnetlab assess} would exit with 0. */
  public boolean isWithin(Impact tolerated) {
    return !worst().isWorseThan(tolerated);
  }

  /** The parts that nothing stands in for, each with its longest outage. */
  public List<Outage> singlePointsOfFailure() {
    BigDecimal longest =
        outages.stream()
            .map(Outage::seconds)
            .max(Comparator.naturalOrder())
            .orElse(BigDecimal.ZERO);
    return outages.stream()
        .filter(outage -> outage.seconds().compareTo(longest) == 0 && outage.cutsOthersOff())
        .toList();
  }
}
