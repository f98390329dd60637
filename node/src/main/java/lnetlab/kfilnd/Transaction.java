package lnetlab.kfilnd;

import static java.util.Objects.requireNonNull;

import lnetlab.hash.Hasher;
import lnetlab.hash.NotHashed;
import lnetlab.hash.PointInTime;
import lnetlab.hash.State;
import lnetlab.hash.Summarised;
import lnetlab.kernel.Health;
import lnetlab.lnet.Header;
import lnetlab.lnet.LnetMessage;
import lnetlab.nic.ReceiveBuffers;
import lnetlab.packet.Content;
import lnetlab.packet.OpId;
import lnetlab.packet.Packet;
import lnetlab.time.Time;
import org.jspecify.annotations.Nullable;

/** One side of one transfer. Outside the driver it is only a thing to address. */
public final class Transaction implements State, Summarised {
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

  @NotHashed("the summary has what is left of it")
  long deadlineSecond;

  @PointInTime long timerAt = Time.NEVER;
  @Nullable LnetMessage message;

  /** An immediate message's payload, copied when it is submitted. */
  @Nullable Content payload;

  /** Where that packet lies in a receive buffer, until the transaction lets go of it. */
  ReceiveBuffers.@Nullable Share share;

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

  boolean isSmallGet() {
    return !isInitiator()
        && type == MessageType.IMMEDIATE
        && message != null
        && message.header().type() == Header.Type.GET;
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

  /** The deadline is read only until the timer is set, and a past one is as good as any other. */
  @Override
  public void summarise(Hasher hasher) {
    boolean ahead =
        state == TnState.IDLE || state == TnState.TAGGED_RECV_POSTED || state == TnState.WAIT_COMP;
    hasher.add(ahead ? Math.max(-1, deadlineSecond - hasher.origin() / Time.SECOND) : -1);
  }
}
