package lnetlab.kfilnd;

import static java.util.Objects.requireNonNull;

import lnetlab.hash.Hashable;
import lnetlab.hash.Hasher;
import lnetlab.kernel.Health;
import lnetlab.lnet.LnetMessage;
import lnetlab.packet.Content;
import lnetlab.packet.OpId;
import lnetlab.packet.Packet;
import lnetlab.time.Time;
import org.jspecify.annotations.Nullable;

/** One side of one transfer. Outside the driver it is only a thing to address. */
public final class Transaction implements Hashable, Cloneable {
  final int number;
  final int endpoint;
  final int remote;
  final MessageType type;
  final OpId op;

  /** The packet that began a target's transaction. An initiator has none. */
  final @Nullable Packet request;

  TnState state = TnState.IDLE;
  int status;
  Health health = Health.OK;
  @Nullable Peer peer;
  int mrKey;
  long deadlineSecond;
  long timerAt = Time.NEVER;
  @Nullable LnetMessage message;

  /** An immediate message's payload, copied when it is submitted. */
  @Nullable Content payload;

  int responseSessionKey;
  boolean receivedEarly;
  boolean freed;

  Transaction(
      int number, int endpoint, int remote, MessageType type, OpId op, @Nullable Packet request) {
    this.number = number;
    this.endpoint = endpoint;
    this.remote = remote;
    this.type = type;
    this.op = op;
    this.request = request;
  }

  public int number() {
    return number;
  }

  public int endpoint() {
    return endpoint;
  }

  public boolean isFreed() {
    return freed;
  }

  boolean isInitiator() {
    return request == null;
  }

  Peer peer() {
    return requireNonNull(peer);
  }

  LnetMessage message() {
    return requireNonNull(message);
  }

  WireMessage received() {
    return (WireMessage) requireNonNull(requireNonNull(request).message());
  }

  Transaction copy(PeerCache peers) {
    try {
      Transaction copy = (Transaction) clone();
      copy.peer = peer == null ? null : peers.entry(peer.number);
      return copy;
    } catch (CloneNotSupportedException impossible) {
      throw new AssertionError(impossible);
    }
  }

  @Override
  public void hashInto(Hasher hasher) {
    hasher
        .add(endpoint, remote)
        .add(type.ordinal(), state.ordinal())
        .add(status, health.ordinal())
        .add(peer == null ? -1 : peer.number, mrKey)
        .add(responseSessionKey, receivedEarly ? 1 : 0)
        .add(op)
        .add(request)
        .add(message)
        .add(payload)
        .addTime(timerAt);
    // The deadline is read only until the timer is set, and a past one is as good as any other.
    boolean deadlineAhead =
        state == TnState.IDLE || state == TnState.TAGGED_RECV_POSTED || state == TnState.WAIT_COMP;
    hasher.add(deadlineAhead ? Math.max(-1, deadlineSecond - hasher.origin() / Time.SECOND) : -1);
  }
}
