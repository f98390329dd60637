package lnetlab.output.report;

import java.util.ArrayList;
import java.util.List;

/** What the charts draw, whether it comes from a run or from logs. Lanes are indexes. */
public record Timeline(
    List<String> lanes,
    List<Tn> transactions,
    List<Arrow> arrows,
    List<Mark> marks,
    List<Hold> holds,
    List<Shade> shades) {
  /** The lane of a mark that concerns every node. */
  public static final int ALL_LANES = -1;

  /** The transaction of a mark that belongs to none. */
  public static final int NO_TN = -1;

  /** One side of a transfer. Others refer to it by its index. */
  public record Tn(
      int lane,
      String title,
      long start,
      long end,
      Tone tone,
      Report.Grid states,
      List<String> lines) {}

  /** A packet. One that never landed ends where its sender gave up, or where the record does. */
  public record Arrow(
      int tn, int from, int to, long posted, long ended, boolean landed, String label, Tone tone) {}

  /** Something that happened at one time. */
  public record Mark(int tn, int lane, long time, String label, Tone tone) {}

  /**
   * A receive that waited on a tag or, with {@code response}, a response on its way to that tag.
   */
  public record Hold(
      int tn, String tag, boolean response, long start, long end, String label, Tone tone) {}

  /** A fault that lasts, on one lane. */
  public record Shade(int lane, long start, long end) {}

  public Timeline(List<String> lanes) {
    this(
        lanes,
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>());
  }
}
