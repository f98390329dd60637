package lnetlab.app.files;

import static java.util.Objects.requireNonNull;

import java.util.stream.IntStream;
import lnetlab.app.workload.MatchBits;
import lnetlab.app.workload.OpKind;
import lnetlab.app.workload.Parts;
import lnetlab.app.workload.Payload;
import lnetlab.app.workload.StreamPlan;
import lnetlab.app.workload.Workload;
import lnetlab.core.address.Errno;
import lnetlab.core.address.OpId;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.BufferOwner;
import lnetlab.kernel.Health;
import lnetlab.kernel.Kernel;
import lnetlab.kernel.Slots;
import lnetlab.lnet.Destination;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.MatchEntry;
import lnetlab.net.Content;
import org.jspecify.annotations.Nullable;

/** Posts a buffer, sends a request, and resends with new match bits until a server answers. */
public final class FileClient implements BufferOwner, State {
  /** What a client's buffer is for. */
  public enum Use {
    REQUEST,
    BULK,
    REPLY
  }

  /** A buffer of one attempt. The bulk has one for each message. */
  public record ClientBuffer(OpId op, int size, Use use, int call, int stream, int part, Rpc rpc)
      implements Buffer {}

  /**
   * An operation's current attempt, and what has come back for it.
   *
   * @param stream its index in the workload, or the complement of the thread that does direct I/O
   * @param awaited the parts of a read's bulk that have not come, one bit each
   */
  private record Call(
      int stream,
      OpId op,
      int attempt,
      int server,
      Rpc request,
      @PointInTime long deadline,
      BulkData data,
      long awaited,
      @Nullable Rpc reply) {
    Call with(BulkData newData, long newAwaited, @Nullable Rpc newReply) {
      return new Call(
          stream, op, attempt, server, request, deadline, newData, newAwaited, newReply);
    }
  }

  private final Kernel kernel;
  private final FileSettings settings;
  private final Payload payload;
  private final Lnet lnet;
  private final Workload workload;
  private final @Nullable DirectIo direct;
  private final Slots<Call> calls = new Slots<>();
  private long lastXid;

  /** The server that last answered, which the next operation tries first. */
  private int lastServer = -1;

  public FileClient(
      Kernel kernel,
      FileSettings settings,
      Payload payload,
      Lnet lnet,
      Workload workload,
      @Nullable DirectIo direct) {
    this.kernel = kernel;
    this.settings = settings;
    this.payload = payload;
    this.lnet = lnet;
    this.workload = workload;
    this.direct = direct;
    lastXid = MatchBits.FILE_IO | (long) kernel.boot() << 36;
  }

  public void begin(int stream, OpId op, int size) {
    int[] servers = fileOf(stream).servers();
    int server =
        IntStream.of(servers).anyMatch(node -> node == lastServer) ? lastServer : servers[0];
    send(calls.nextNumber(), stream, op, size, 0, server);
  }

  private void send(int number, int stream, OpId op, int size, int attempt, int server) {
    StreamPlan plan = planOf(stream);
    StreamPlan.FileTarget file = fileOf(stream);
    boolean write = plan.kind() == OpKind.WRITE;
    long checksum = settings.checksums() ? dataOf(stream, op, size, write).checksum() : 0;
    Rpc rpc =
        new Rpc(++lastXid, kernel.node(), write, file.file(), file.blockOf(op), size, checksum, 0);
    long deadline = kernel.now() + settings.timeout();
    calls.put(
        number,
        new Call(
            stream,
            op,
            attempt,
            server,
            rpc,
            deadline,
            BulkData.of(OpId.NONE, size),
            write ? 0 : Parts.allOf(size),
            null));
    kernel.wakeAt(deadline);
    for (int part = 0; part < Parts.count(size); part++) {
      lnet.attach(
          MatchEntry.once(
              Rpc.BULK_PORTAL,
              Parts.matchBitsOf(part, rpc.xid()),
              new ClientBuffer(op, Parts.sizeOf(part, size), Use.BULK, number, stream, part, rpc)));
    }
    lnet.attach(
        MatchEntry.once(
            Rpc.REPLY_PORTAL,
            rpc.xid(),
            new ClientBuffer(op, Rpc.SIZE, Use.REPLY, number, stream, 0, rpc)));
    lnet.put(
        new Destination(
            lnet.control().lockPrimary(file.nidOf(server)),
            plan.addressing().source(),
            Rpc.REQUEST_PORTAL,
            rpc.xid(),
            plan.addressing().endpoint()),
        new ClientBuffer(op, Rpc.SIZE, Use.REQUEST, number, stream, 0, rpc),
        false);
  }

  /** Each attempt takes its checksum afresh, from the pages as they then are. */
  private BulkData dataOf(int stream, OpId op, int size, boolean write) {
    BulkData data = BulkData.of(op, size);
    for (int part = 0; stream < 0 && write && part < Parts.count(size); part++) {
      data = data.with(part, op, direct().peek(~stream, part).sum());
    }
    return data;
  }

  private void unlink(Rpc rpc) {
    for (int part = 0; part < Parts.count(rpc.size()); part++) {
      lnet.unlink(Parts.matchBitsOf(part, rpc.xid()));
    }
  }

  public long nextTimer() {
    return calls.toList().stream().mapToLong(Call::deadline).min().orElse(Time.NEVER);
  }

  public void onAlarm() {
    for (int number = 0; number < calls.limit(); number++) {
      Call call = calls.find(number);
      if (call != null && call.deadline() <= kernel.now()) {
        resend(number, call, false);
      }
    }
  }

  private void resend(int number, Call call, boolean badChecksum) {
    unlink(call.request());
    if (call.attempt() == settings.resends()
        || (call.stream() < 0 && direct().hasFailed(~call.stream()))) {
      finish(
          number,
          call,
          (badChecksum ? Errno.EIO : Errno.ETIMEDOUT).status(),
          badChecksum ? Health.OK : Health.REMOTE_TIMEOUT);
      return;
    }
    int server = badChecksum ? call.server() : partnerOf(call);
    kernel.note(new FileFact.Resent(call.op(), server, badChecksum));
    send(number, call.stream(), call.op(), call.request().size(), call.attempt() + 1, server);
  }

  private int partnerOf(Call call) {
    int[] servers = fileOf(call.stream()).servers();
    int index = 0;
    while (servers[index] != call.server()) {
      index++;
    }
    return servers[(index + 1) % servers.length];
  }

  @Override
  public Content read(Buffer buffer) {
    ClientBuffer own = (ClientBuffer) buffer;
    if (own.use() == Use.REQUEST) {
      return new Content(own.op(), Rpc.SIZE, null, own.rpc());
    }
    return payload.contentOf(
        own.op(),
        own.size(),
        isDirect(own) ? direct().send(~own.stream(), own.op(), own.part()) : null);
  }

  @Override
  public void write(Buffer buffer, Content content) {
    ClientBuffer own = (ClientBuffer) buffer;
    Call call = callOf(own);
    if (call != null && own.use() == Use.BULK) {
      OpId owner = payload.ownerOf(content);
      calls.put(
          own.call(),
          call.with(call.data().with(own.part(), owner, 0), call.awaited(), call.reply()));
      if (isDirect(own)) {
        direct().receive(~own.stream(), own.op(), own.part(), owner);
      }
    } else if (call != null && content.detail() instanceof Rpc reply) {
      calls.put(own.call(), call.with(call.data(), call.awaited(), reply));
    }
  }

  @Override
  public void served(Buffer buffer, int status) {
    ClientBuffer own = (ClientBuffer) buffer;
    Call call = callOf(own);
    if (call == null || status != 0) {
      return;
    }
    long arrived = own.use() == Use.BULK ? 1L << own.part() : 0;
    call = call.with(call.data(), call.awaited() & ~arrived, call.reply());
    calls.put(own.call(), call);
    Rpc reply = call.reply();
    if (reply == null || call.awaited() != 0) {
      return;
    }
    if (reply.status() != 0 || !reply.vouchesFor(call.data())) {
      resend(own.call(), call, true);
      return;
    }
    if (!reply.write()) {
      for (OpId owner : call.data().owners()) {
        kernel.note(new FileFact.BlockRead(call.op(), owner));
      }
    }
    unlink(reply);
    lastServer = call.server();
    finish(own.call(), call, 0, Health.OK);
  }

  @Override
  public void ended(Buffer buffer, int status, Health health) {
    // A request that failed may still have arrived, so only the timeout decides.
  }

  private void finish(int number, Call call, int status, Health health) {
    calls.remove(number);
    if (call.stream() < 0) {
      direct().finish(~call.stream(), status, health);
    } else {
      workload.finish(call.stream(), call.op(), status, health);
    }
  }

  /** The call that a buffer belongs to, or null if that attempt is over. */
  private @Nullable Call callOf(ClientBuffer buffer) {
    Call call = calls.find(buffer.call());
    return call != null && call.request().xid() == buffer.rpc().xid() ? call : null;
  }

  private StreamPlan.FileTarget fileOf(int stream) {
    return requireNonNull(planOf(stream).file());
  }

  private StreamPlan planOf(int stream) {
    return stream < 0 ? direct().streamOf(~stream) : workload.stream(stream);
  }

  private static boolean isDirect(ClientBuffer buffer) {
    return buffer.use() == Use.BULK && buffer.stream() < 0;
  }

  private DirectIo direct() {
    return requireNonNull(direct);
  }
}
