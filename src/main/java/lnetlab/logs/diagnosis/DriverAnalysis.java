package lnetlab.logs.diagnosis;

import java.util.List;
import java.util.Map;
import lnetlab.core.address.Nid;
import lnetlab.logs.LogMessage;
import lnetlab.output.report.Report;
import lnetlab.output.report.Timeline;
import lnetlab.release.Release;
import org.jspecify.annotations.Nullable;

/** One driver's study of one set of logs. */
public interface DriverAnalysis extends AutoCloseable {
  /**
   * What the user said.
   *
   * @param skews how far each node's clock is ahead, in nanoseconds
   * @param release the one that wrote the logs
   * @param memory roughly how many bytes of lines may be held at once
   */
  record Options(Map<Nid, Long> skews, @Nullable Release release, long memory) {
    public Options(Map<Nid, Long> skews, @Nullable Release release) {
      this(skews, release, 48 << 20);
    }
  }

  /** The charts of a report, the events that they show, and a sentence on how those were chosen. */
  record Picture(Timeline timeline, Report.Grid story, String scope) {}

  /**
   * What it found.
   *
   * @param releases the release that each NID which logged seems to run
   * @param skews how far each NID's clock was taken to be ahead, beyond what the user said
   * @param blindSpots what the logs could not have shown
   */
  record Conclusion(
      List<LogFinding> findings,
      List<LogFinding> hazards,
      List<PeerSummary> peers,
      Map<String, Release> releases,
      Map<String, Long> skews,
      long transactions,
      List<String> warnings,
      List<String> blindSpots,
      @Nullable Reproduction replay,
      Picture picture) {}

  /** Is offered every message of Lustre's, file by file, and says whether it used it. */
  boolean take(LogMessage message);

  Conclusion conclude();

  @Override
  void close();
}
