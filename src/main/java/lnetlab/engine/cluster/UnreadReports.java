package lnetlab.engine.cluster;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lnetlab.core.history.History;
import lnetlab.core.history.HistoryEntry;
import lnetlab.fabric.wire.RecordCodec;
import lnetlab.fabric.wire.Window;
import lnetlab.host.NodeMessage;
import lnetlab.kernel.Durable;
import lnetlab.lnd.DriverView;
import org.jspecify.annotations.Nullable;

/** What the nodes and ports reported of one window, until the conductor has time to read it. */
final class UnreadReports {
  private final List<Window.Report> reports = new ArrayList<>();
  private final List<HistoryEntry> ofPorts = new ArrayList<>();
  private final Map<Integer, Durable.Saved> durables = new HashMap<>();
  private @Nullable DriverView view;
  private long lastDetail;

  void add(Window.Closed closed) {
    reports.addAll(closed.reports());
    ofPorts.addAll(closed.history());
  }

  /** Gives the window's facts in the order of sim: by time, nodes before ports, then by node. */
  void readInto(History history) {
    List<HistoryEntry> entries = new ArrayList<>();
    view = null;
    reports.sort(Comparator.comparingInt(Window.Report::node));
    for (Window.Report encoded : reports) {
      NodeMessage.Report report = (NodeMessage.Report) RecordCodec.decode(encoded.bytes());
      durables.put(encoded.node(), report.durable());
      entries.addAll(report.history());
      lastDetail = Math.max(lastDetail, report.lastDetail());
      if (report.view() != null) {
        view = report.view();
      }
    }
    ofPorts.sort(Comparator.comparingInt(HistoryEntry::node));
    entries.addAll(ofPorts);
    entries.sort(Comparator.comparingLong(HistoryEntry::time));
    reports.clear();
    ofPorts.clear();
    entries.forEach(entry -> history.add(entry.time(), entry.node(), entry.fact()));
  }

  /** What outlives the node's power-off, as of the last window that was read. */
  Durable.Saved durableOf(int node) {
    return durables.getOrDefault(node, Durable.Saved.NOTHING);
  }

  /** The driver that was inspected in the last window that was read, if any was. */
  @Nullable DriverView view() {
    return view;
  }

  /** When any node last had a detail to tell, whether or not it did. */
  long lastDetail() {
    return lastDetail;
  }
}
