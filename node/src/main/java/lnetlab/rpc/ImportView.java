package lnetlab.rpc;

import java.util.List;
import lnetlab.core.address.Nid;

/**
 * An import, as {@code lctl get_param} and {@code inspect} show it. The estimates are in seconds.
 */
public record ImportView(
    FilePlan.Mount mount,
    ImportState state,
    Nid peer,
    int attempts,
    int generation,
    int inFlight,
    int timeouts,
    int service,
    int network,
    long dirtyBytes,
    List<Entered> history) {
  /** One of its latest states. */
  public record Entered(long time, ImportState state) {}

  static ImportView of(OscImport own, FileSettings settings) {
    return new ImportView(
        own.mount,
        own.state,
        own.peer(),
        own.connection,
        own.generation,
        (int) own.calls.stream().filter(call -> call.stage == ClientCall.Stage.SENT).count(),
        own.timeouts,
        settings.bounded(Math.max(own.services[0], own.services[1])),
        own.latency.get(settings),
        own.dirtyBytes,
        List.copyOf(own.history));
  }
}
