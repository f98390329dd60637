package lnetlab.kfilnd;

import static java.util.Objects.requireNonNull;

import lnetlab.hash.State;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.BufferOwner;
import lnetlab.kernel.Kernel;
import lnetlab.nic.Completion;
import lnetlab.nic.Nic;
import lnetlab.nic.Tag;
import lnetlab.nic.TaggedReceive;
import lnetlab.packet.Content;
import lnetlab.packet.Errno;
import lnetlab.packet.Packet;
import lnetlab.packet.PacketKind;
import lnetlab.time.Hold;
import org.jspecify.annotations.Nullable;

/** Makes a transaction's posts to the NIC. Each returns 0, -EAGAIN or another error. */
final class Poster implements State {
  static final int EAGAIN = Errno.EAGAIN.status();

  private static final int EIO = Errno.EIO.status();

  /** No fault interferes, so the post goes to the NIC. */
  private static final int PROCEED = 1;

  /** The three ways in which {@code fail_loc} can spoil each kind of post. */
  private enum Post {
    SEND(
        FailLoc.FAIL_SEND_EVENT, FailLoc.FAIL_SEND, FailLoc.FAIL_SEND_EAGAIN, Completion.Kind.SEND),
    READ(
        FailLoc.FAIL_READ_EVENT,
        FailLoc.FAIL_READ,
        FailLoc.FAIL_READ_EAGAIN,
        Completion.Kind.TAGGED_SEND),
    WRITE(
        FailLoc.FAIL_WRITE_EVENT,
        FailLoc.FAIL_WRITE,
        FailLoc.FAIL_WRITE_EAGAIN,
        Completion.Kind.TAGGED_SEND),
    TAGGED_SEND(
        FailLoc.FAIL_TAGGED_SEND_EVENT,
        FailLoc.FAIL_TAGGED_SEND,
        FailLoc.FAIL_TAGGED_SEND_EAGAIN,
        Completion.Kind.TAGGED_SEND),
    TAGGED_RECV(
        FailLoc.FAIL_TAGGED_RECV_EVENT,
        FailLoc.FAIL_TAGGED_RECV,
        FailLoc.FAIL_TAGGED_RECV_EAGAIN,
        Completion.Kind.RECEIVE_FAILED);

    private final FailLoc failsLater;
    private final FailLoc failsNow;
    private final FailLoc busy;
    private final Completion.Kind completion;

    Post(FailLoc failsLater, FailLoc failsNow, FailLoc busy, Completion.Kind completion) {
      this.failsLater = failsLater;
      this.failsNow = failsNow;
      this.busy = busy;
      this.completion = completion;
    }
  }

  private final Kernel kernel;
  private final Driver driver;
  private final Nic nic;
  private final BufferOwner memory;
  private final FailLocSwitch failLoc;

  Poster(Kernel kernel, Driver driver, Nic nic, BufferOwner memory, FailLocSwitch failLoc) {
    this.kernel = kernel;
    this.driver = driver;
    this.nic = nic;
    this.memory = memory;
    this.failLoc = failLoc;
  }

  int send(Transaction tn, WireMessage message) {
    int type = message.type().number();
    if (failLoc.firesFor(FailLoc.FAIL_MSG_TYPE, type, tn.op)) {
      failLater(tn, Completion.Kind.SEND);
      return 0;
    }
    int result =
        failLoc.firesFor(FailLoc.FAIL_MSG_TYPE_EAGAIN, type, tn.op)
            ? EAGAIN
            : inject(Post.SEND, tn);
    if (result != PROCEED) {
      return result;
    }
    int size = message.size() + (tn.payload == null ? 0 : tn.payload.size());
    nic.post(
        new Packet(
            message.type().packet(),
            kernel.node(),
            tn.remote,
            tn.peer().remoteEndpoint,
            0,
            kernel.boot(),
            tn.number,
            kernel.now(),
            size,
            0,
            tn.op,
            message,
            tn.payload));
    return 0;
  }

  int taggedReceive(Transaction tn) {
    int result = inject(Post.TAGGED_RECV, tn);
    if (result != PROCEED) {
      return result;
    }
    nic.postReceive(
        new TaggedReceive(
            tn.number,
            tn.remote,
            tn.endpoint,
            Tag.of(tn.peer().sessionKey, tn.mrKey),
            requireNonNull(tn.message().buffer())));
    return 0;
  }

  int cancelReceive(Transaction tn) {
    if (failLoc.fires(FailLoc.FAIL_TAGGED_RECV_CANCEL_EAGAIN, tn.op)) {
      return EAGAIN;
    }
    nic.cancel(tn.number);
    return 0;
  }

  /** Answers a bulk request: a write for a GET, a read for a PUT. */
  int transfer(Transaction tn) {
    boolean reads = tn.type == MessageType.BULK_PUT_REQ;
    int result = checkResponse(reads ? Post.READ : Post.WRITE, tn);
    if (result != PROCEED) {
      return result;
    }
    Buffer buffer = requireNonNull(tn.message().buffer());
    if (reads) {
      nic.postRead(response(tn, PacketKind.READ, buffer.size(), 0, null), buffer);
    } else {
      nic.post(response(tn, PacketKind.WRITE, buffer.size(), 0, memory.read(buffer)));
    }
    return 0;
  }

  /** Answers a bulk request with the transaction's status and no data. */
  int taggedSend(Transaction tn) {
    int result = checkResponse(Post.TAGGED_SEND, tn);
    if (result != PROCEED) {
      return result;
    }
    nic.post(response(tn, PacketKind.TAGGED_SEND, 0, tn.status, null));
    return 0;
  }

  void failLater(Transaction tn, Completion.Kind kind) {
    kernel.queueWork(Hold.NONE, new Completion.Done(kind, tn.number, EIO, true));
  }

  private int checkResponse(Post post, Transaction tn) {
    boolean checksSession =
        driver.has(Fix.SESSION_KEY_IN_REQUEST) && !driver.has(Fix.REPLAY_EARLY_RX);
    return checksSession && tn.responseSessionKey != tn.peer().remoteSessionKey
        ? Errno.EINVAL.status()
        : inject(post, tn);
  }

  private Packet response(
      Transaction tn, PacketKind kind, int size, int status, @Nullable Content data) {
    WireMessage request = tn.received();
    int sessionKey =
        driver.has(Fix.SESSION_KEY_IN_REQUEST) ? tn.responseSessionKey : tn.peer().remoteSessionKey;
    return new Packet(
        kind,
        kernel.node(),
        tn.remote,
        request.endpoint(),
        Tag.of(sessionKey, request.mrKey()),
        kernel.boot(),
        tn.number,
        kernel.now(),
        size,
        status,
        tn.op,
        null,
        data);
  }

  private int inject(Post post, Transaction tn) {
    if (failLoc.fires(post.failsLater, tn.op)) {
      failLater(tn, post.completion);
      return 0;
    }
    if (failLoc.fires(post.failsNow, tn.op)) {
      return EIO;
    }
    return failLoc.fires(post.busy, tn.op) ? EAGAIN : PROCEED;
  }
}
