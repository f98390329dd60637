package lnetlab.app.files;

import static java.util.Objects.requireNonNull;

import java.util.stream.IntStream;
import lnetlab.app.workload.MatchBits;
import lnetlab.app.workload.OpKind;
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

  /** A buffer of one attempt. */
  public record ClientBuffer(OpId op, int size, Use use, int call, Rpc rpc) implements Buffer {}

  /** An operation's current attempt, and what has come back for it. */
  private record Call(
      int stream,
      OpId op,
      int attempt,
      int server,
      Rpc request,
      @PointInTime long deadline,
      OpId data,
      boolean bulkDone,
      @Nullable Rpc reply) {
    Call with(OpId newData, boolean newBulkDone, @Nullable Rpc newReply) {
      return new Call(
          stream, op, attempt, server, request, deadline, newData, newBulkDone, newReply);
    }
  }

  private final Kernel kernel;
  private final FileSettings settings;
  private final Payload payload;
  private final Lnet lnet;
  private final Workload workload;
  private final Slots<Call> calls = new Slots<>();
  private long lastXid;

  /** The server that last answered, which the next operation tries first. */
  private int lastServer = -1;

  public FileClient(
      Kernel kernel, FileSettings settings, Payload payload, Lnet lnet, Workload workload) {
    this.kernel = kernel;
    this.settings = settings;
    this.payload = payload;
    this.lnet = lnet;
    this.workload = workload;
    lastXid = MatchBits.FILE_IO | (long) kernel.boot() << 36;
  }

  public void begin(int stream, OpId op, int size) {
    int[] servers = fileOf(stream).servers();
    int server =
        IntStream.of(servers).anyMatch(node -> node == lastServer) ? lastServer : servers[0];
    send(calls.nextNumber(), stream, op, size, 0, server);
  }

  private void send(int number, int stream, OpId op, int size, int attempt, int server) {
    StreamPlan plan = workload.stream(stream);
    StreamPlan.FileTarget file = fileOf(stream);
    boolean write = plan.kind() == OpKind.WRITE;
    long checksum = settings.checksums() ? Rpc.checksumOf(op) : 0;
    Rpc rpc =
        new Rpc(++lastXid, kernel.node(), write, file.file(), file.blockOf(op), size, checksum, 0);
    long deadline = kernel.now() + settings.timeout();
    calls.put(number, new Call(stream, op, attempt, server, rpc, deadline, OpId.NONE, write, null));
    kernel.wakeAt(deadline);
    lnet.attach(
        MatchEntry.once(
            Rpc.BULK_PORTAL, rpc.xid(), new ClientBuffer(op, size, Use.BULK, number, rpc)));
    lnet.attach(
        MatchEntry.once(
            Rpc.REPLY_PORTAL, rpc.xid(), new ClientBuffer(op, Rpc.SIZE, Use.REPLY, number, rpc)));
    lnet.put(
        new Destination(
            lnet.control().lockPrimary(kernel.directory().primaryOf(server)),
            null,
            Rpc.REQUEST_PORTAL,
            rpc.xid(),
            plan.addressing().endpoint()),
        new ClientBuffer(op, Rpc.SIZE, Use.REQUEST, number, rpc),
        false);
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
    lnet.unlink(call.request().xid());
    if (call.attempt() == settings.resends()) {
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
    return own.use() == Use.REQUEST
        ? new Content(own.op(), Rpc.SIZE, null, own.rpc())
        : payload.contentOf(own.op(), own.size(), null);
  }

  @Override
  public void write(Buffer buffer, Content content) {
    ClientBuffer own = (ClientBuffer) buffer;
    Call call = callOf(own);
    if (call != null && own.use() == Use.BULK) {
      calls.put(own.call(), call.with(payload.ownerOf(content), call.bulkDone(), call.reply()));
    } else if (call != null && content.detail() instanceof Rpc reply) {
      calls.put(own.call(), call.with(call.data(), call.bulkDone(), reply));
    }
  }

  @Override
  public void served(Buffer buffer, int status) {
    ClientBuffer own = (ClientBuffer) buffer;
    Call call = callOf(own);
    if (call == null || status != 0) {
      return;
    }
    call = call.with(call.data(), call.bulkDone() || own.use() == Use.BULK, call.reply());
    calls.put(own.call(), call);
    Rpc reply = call.reply();
    if (reply == null || !call.bulkDone()) {
      return;
    }
    if (reply.status() != 0 || !reply.vouchesFor(call.data())) {
      resend(own.call(), call, true);
      return;
    }
    if (!reply.write()) {
      kernel.note(new FileFact.BlockRead(call.op(), call.data()));
    }
    lnet.unlink(reply.xid());
    lastServer = call.server();
    finish(own.call(), call, 0, Health.OK);
  }

  @Override
  public void ended(Buffer buffer, int status, Health health) {
    // A request that failed may still have arrived, so only the timeout decides.
  }

  private void finish(int number, Call call, int status, Health health) {
    calls.remove(number);
    workload.finish(call.stream(), call.op(), status, health);
  }

  /** The call that a buffer belongs to, or null if that attempt is over. */
  private @Nullable Call callOf(ClientBuffer buffer) {
    Call call = calls.find(buffer.call());
    return call != null && call.request().xid() == buffer.rpc().xid() ? call : null;
  }

  private StreamPlan.FileTarget fileOf(int stream) {
    return requireNonNull(workload.stream(stream).file());
  }
}
