package lnetlab.lnd;

import java.util.ArrayList;
import java.util.List;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;

/**
 * What the drivers of a node hold at one time, for people to look at and for the search for leaks.
 */
public record DriverView(
    List<PeerView> peers, List<KeysView> keys, List<TransactionView> transactions) {
  /** A part's answer to {@link Lnd#describe}. */
  public sealed interface Row {}

  /** A peer entry, or a connection. */
  public record PeerView(
      Nid remote,
      int sessionKey,
      int remoteSessionKey,
      int version,
      String state,
      boolean deleted,
      boolean helloInFlight)
      implements Row {}

  /** The keys in use on an endpoint. */
  public record KeysView(int endpoint, int[] keys) implements Row {}

  /** A transfer that is not over. */
  public record TransactionView(
      int number,
      int endpoint,
      Nid remote,
      boolean initiator,
      String type,
      String state,
      int status,
      int mrKey,
      OpId op)
      implements Row {}

  public static DriverView of(List<Row> rows) {
    return new DriverView(
        only(PeerView.class, rows), only(KeysView.class, rows), only(TransactionView.class, rows));
  }

  private static <T> List<T> only(Class<T> type, List<Row> rows) {
    // A search asks at the end of every run, and a stream would be a good part of that.
    List<T> found = new ArrayList<>(0);
    for (Row row : rows) {
      if (type.isInstance(row)) {
        found.add(type.cast(row));
      }
    }
    return found;
  }
}
