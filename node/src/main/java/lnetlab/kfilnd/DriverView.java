package lnetlab.kfilnd;

import java.util.List;
import java.util.stream.IntStream;
import lnetlab.packet.OpId;

/** A driver's peers, keys and transactions at one time, for people to look at. */
public record DriverView(
    List<PeerView> peers, List<KeysView> keys, List<TransactionView> transactions) {
  /** A peer entry. */
  public record PeerView(
      int remote,
      int sessionKey,
      int remoteSessionKey,
      int version,
      PeerState state,
      boolean deleted,
      boolean helloInFlight) {}

  /** The MR keys in use on an endpoint. */
  public record KeysView(int endpoint, int[] keys) {}

  /** A live transaction. */
  public record TransactionView(
      int number,
      int endpoint,
      int remote,
      boolean initiator,
      MessageType type,
      TnState state,
      int status,
      int mrKey,
      OpId op) {}

  static DriverView of(Kfilnd lnd) {
    return new DriverView(
        lnd.peers.all().stream()
            .map(
                peer ->
                    new PeerView(
                        peer.remote,
                        peer.sessionKey,
                        peer.remoteSessionKey,
                        peer.version,
                        peer.state,
                        peer.isDeleted(),
                        peer.helloInFlight))
            .toList(),
        IntStream.range(0, lnd.endpoints.length)
            .mapToObj(i -> new KeysView(i, lnd.endpoints[i].keys().stream().toArray()))
            .toList(),
        lnd.transactions.toList().stream()
            .map(
                tn ->
                    new TransactionView(
                        tn.number,
                        tn.endpoint,
                        tn.remote,
                        tn.isInitiator(),
                        tn.type,
                        tn.state,
                        tn.status,
                        tn.mrKey,
                        tn.op))
            .toList());
  }
}
