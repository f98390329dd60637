package lnetlab.kfilnd;

import static java.util.Objects.requireNonNull;

import lnetlab.core.address.Errno;
import lnetlab.kernel.Buffer;
import lnetlab.lnd.Completion;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.Ports;
import lnetlab.lnd.Tag;
import lnetlab.lnd.TaggedReceive;
import lnetlab.net.Packet;
import org.jspecify.annotations.Nullable;

/**
 * Makes a transaction's posts to the NIC. Each returns 0, -EAGAIN or another error. Only {@code
 * fail_loc} can refuse a post, and every part sees that, so the result is known at once.
 */
record Poster(Transaction tn, PeerEntry peer, Ports ports) {
  static final int EAGAIN = Errno.EAGAIN.status();
  private static final int EIO = Errno.EIO.status();

  /** No fault interferes, so the post goes to the NIC. */
  private static final int PROCEED = 1;

  /** The three ways in which {@code fail_loc} can spoil each kind of post. */
  private enum Post {
    SEND(
        KfilndFailPoint.FAIL_SEND_EVENT,
        KfilndFailPoint.FAIL_SEND,
        KfilndFailPoint.FAIL_SEND_EAGAIN,
        Completion.Kind.SEND),
    READ(
        KfilndFailPoint.FAIL_READ_EVENT,
        KfilndFailPoint.FAIL_READ,
        KfilndFailPoint.FAIL_READ_EAGAIN,
        Completion.Kind.TAGGED_SEND),
    WRITE(
        KfilndFailPoint.FAIL_WRITE_EVENT,
        KfilndFailPoint.FAIL_WRITE,
        KfilndFailPoint.FAIL_WRITE_EAGAIN,
        Completion.Kind.TAGGED_SEND),
    TAGGED_SEND(
        KfilndFailPoint.FAIL_TAGGED_SEND_EVENT,
        KfilndFailPoint.FAIL_TAGGED_SEND,
        KfilndFailPoint.FAIL_TAGGED_SEND_EAGAIN,
        Completion.Kind.TAGGED_SEND),
    TAGGED_RECV(
        KfilndFailPoint.FAIL_TAGGED_RECV_EVENT,
        KfilndFailPoint.FAIL_TAGGED_RECV,
        KfilndFailPoint.FAIL_TAGGED_RECV_EAGAIN,
        Completion.Kind.RECEIVE_FAILED);

    private final KfilndFailPoint failsLater;
    private final KfilndFailPoint failsNow;
    private final KfilndFailPoint busy;
    private final Completion.Kind completion;

    Post(
        KfilndFailPoint failsLater,
        KfilndFailPoint failsNow,
        KfilndFailPoint busy,
        Completion.Kind completion) {
      this.failsLater = failsLater;
      this.failsNow = failsNow;
      this.busy = busy;
      this.completion = completion;
    }
  }

  int request() {
    int version = peer.hello().version();
    return send(
        new WireMessage(
            tn.type,
            version,
            tn.endpoint,
            version == 2 ? peer.sessionKey() : 0,
            tn.mrKey,
            tn.message().envelope()));
  }

  int hello(MessageType type) {
    return send(peer.helloOf(type));
  }

  private int send(WireMessage message) {
    int type = message.type().number();
    if (tn.setup.firesFor(KfilndFailPoint.FAIL_MSG_TYPE, type, tn.op, ports)) {
      failLater(Completion.Kind.SEND);
      return 0;
    }
    int result =
        tn.setup.firesFor(KfilndFailPoint.FAIL_MSG_TYPE_EAGAIN, type, tn.op, ports)
            ? EAGAIN
            : inject(Post.SEND);
    if (result != PROCEED) {
      return result;
    }
    int size = message.size() + (tn.payload == null ? 0 : tn.payload.size());
    ports
        .nic()
        .post(packet(message.type().packet(), peer.hello().endpoint(), 0, size, 0, message), null);
    return 0;
  }

  int taggedReceive() {
    int result = inject(Post.TAGGED_RECV);
    if (result != PROCEED) {
      return result;
    }
    int tag = Tag.of(peer.sessionKey(), tn.mrKey);
    ports
        .nic()
        .postReceive(
            new TaggedReceive(
                tn.number, peer.remote(), tn.endpoint, tag, requireNonNull(tn.message().buffer())));
    return 0;
  }

  int cancelReceive() {
    if (fires(KfilndFailPoint.FAIL_TAGGED_RECV_CANCEL_EAGAIN)) {
      return EAGAIN;
    }
    ports.nic().cancel(tn.number);
    return 0;
  }

  /** Answers a bulk request: a write for a GET, a read for a PUT. */
  int transfer() {
    boolean reads = tn.type == MessageType.BULK_PUT_REQ;
    Buffer buffer = requireNonNull(tn.message().buffer());
    return respond(
        reads ? Post.READ : Post.WRITE, reads ? KfilndPacket.READ : KfilndPacket.WRITE, buffer, 0);
  }

  /** Answers a bulk request with the transaction's status and no data. */
  int taggedSend() {
    return respond(Post.TAGGED_SEND, KfilndPacket.TAGGED_SEND, null, tn.status);
  }

  void failLater(Completion.Kind kind) {
    ports.node().queue(null, tn.op, new Completion.Done(kind, tn.number, EIO, true));
  }

  private int respond(Post post, KfilndPacket kind, @Nullable Buffer buffer, int status) {
    boolean differs = tn.responseSessionKey != peer.hello().sessionKey();
    // A request of version 1 has no key to compare, so any response to one may have the wrong tag.
    boolean keyed =
        tn.setup.has(
            KfilndFix.SESSION_KEY_IN_REQUEST, differs || tn.setup.protocolVersion() == 1, ports);
    boolean outdated = keyed && differs && !tn.setup.has(KfilndFix.REPLAY_EARLY_RX, true, ports);
    int result = outdated ? Errno.EINVAL.status() : inject(post);
    if (result != PROCEED) {
      return result;
    }
    int tag =
        Tag.of(keyed ? tn.responseSessionKey : peer.hello().sessionKey(), tn.request().mrKey());
    ports
        .nic()
        .post(
            packet(
                kind,
                tn.request().endpoint(),
                tag,
                buffer == null ? 0 : buffer.size(),
                status,
                null),
            buffer);
    return 0;
  }

  private Packet packet(
      KfilndPacket kind,
      int endpoint,
      int tag,
      int size,
      int status,
      @Nullable WireMessage message) {
    InterfacePlan plan = tn.setup.plan();
    return new Packet(
        kind,
        plan.id(),
        peer.remote(),
        endpoint,
        tag,
        plan.boot(),
        tn.number,
        ports.now(),
        size,
        status,
        tn.op,
        message,
        tn.payload);
  }

  private int inject(Post post) {
    if (fires(post.failsLater)) {
      failLater(post.completion);
      return 0;
    }
    if (fires(post.failsNow)) {
      return EIO;
    }
    return fires(post.busy) ? EAGAIN : PROCEED;
  }

  private boolean fires(KfilndFailPoint point) {
    return tn.setup.fires(point, tn.op, ports);
  }
}
