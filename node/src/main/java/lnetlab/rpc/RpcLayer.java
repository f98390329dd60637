package lnetlab.rpc;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import lnetlab.app.workload.MatchBits;
import lnetlab.app.workload.OpKind;
import lnetlab.app.workload.Payload;
import lnetlab.app.workload.StreamPlan;
import lnetlab.app.workload.Workload;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.history.FixReached;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.Shared;
import lnetlab.core.time.Hold;
import lnetlab.core.time.Time;
import lnetlab.kernel.BufferOwner;
import lnetlab.kernel.Health;
import lnetlab.kernel.Kernel;
import lnetlab.kernel.Slots;
import lnetlab.lnd.Header;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.MatchEntry;
import lnetlab.release.Build;
import lnetlab.release.Change;
import org.jspecify.annotations.Nullable;

/**
 * One node's RPC layer: its imports, its targets, and the ways in. The rules are in records that
 * hold this.
 */
public final class RpcLayer implements Shared {
  /** The match bits of a request have these too, and no others do. */
  static final long REQUEST_BITS = MatchBits.FILE_IO | 1L << 55;

  public static final MatchEntry REQUEST_BUFFERS =
      MatchEntry.standing(MatchEntry.ANY_PORTAL, REQUEST_BITS, MatchBits.WITHIN_RANGE >>> 1);

  /**
   * After the operations of an instant, in a place that is the same in a live run and its
   * recording.
   */
  private static final int FIRST_PLACE = 1 << 20;

  private final Kernel kernel;
  private final Lnet lnet;
  private final Workload workload;
  private final @Nullable DirectIo direct;
  private final Payload payload;
  private final Build build;

  @NotHashed("it never changes in a search")
  private FilePlan plan = FilePlan.NONE;

  private FileSettings settings;
  private long lastBits;
  private boolean unmounting;
  private final Map<Integer, OscImport> imports = new TreeMap<>();
  private final Map<Integer, StorageTarget> targets = new TreeMap<>();
  private final Slots<ServedRequest> requests = new Slots<>();
  private final AdaptiveTimeout[] estimates = {new AdaptiveTimeout(), new AdaptiveTimeout()};

  public RpcLayer(
      Kernel kernel,
      Lnet lnet,
      Workload workload,
      @Nullable DirectIo direct,
      Payload payload,
      Build build,
      FileSettings settings) {
    this.kernel = kernel;
    this.lnet = lnet;
    this.workload = workload;
    this.direct = direct;
    this.payload = payload;
    this.build = build;
    this.settings = settings;
    lastBits = MatchBits.FILE_IO | (long) kernel.boot() << 36;
  }

  /** Takes on the mounts and the targets that are new in this plan. */
  public void plan(FilePlan longer) {
    Set<Integer> known =
        plan.targets().stream().map(FilePlan.Target::home).collect(Collectors.toSet());
    plan = longer;
    for (FilePlan.Mount mount : longer.mounts()) {
      OscImport own = imports.computeIfAbsent(mount.target(), unused -> new OscImport(mount));
      if (mount.atStart() && own.state == ImportState.NEW && kernel.boot() == 0) {
        new Connector(this, own).beginMounted();
      } else if (mount.atStart() && own.state == ImportState.NEW) {
        own.nextPing = now();
        wakeAt(now());
      }
    }
    longer.targets().stream().filter(each -> !known.contains(each.home())).forEach(this::serve);
  }

  private void serve(FilePlan.Target given) {
    int id = given.home();
    if (kernel.boot() > 0) {
      kernel.atFixedPlace(now(), given.firstUse(), FIRST_PLACE + id, new RpcAction.TakeOver(id));
    } else if (id == kernel.node()) {
      StorageTarget target = new StorageTarget(id, 1, 0);
      targets.put(id, target);
      for (int client : given.mounted()) {
        new Exports(this, target).addMounted(client);
      }
    }
  }

  public static boolean isRequest(Header header) {
    return (header.matchBits() & ~REQUEST_BUFFERS.ignoreBits()) == REQUEST_BITS;
  }

  public void begin(StreamPlan stream, int index, OpId op, int size) {
    StreamPlan.FileTarget file = requireNonNull(stream.file());
    Job job =
        new Job(
            index,
            op,
            stream.kind(),
            new Rpc.Extent(file.file(), file.blockOf(op), size, !file.buffered()));
    new WriteCache(this, requireNonNull(imports.get(stream.target()))).begin(job);
  }

  public void handle(RpcAction action) {
    if (action instanceof RpcAction.DiskDone done) {
      ServedRequest request = requests.get(done.request());
      new TargetService(this, targetOf(request)).onDiskDone(request, done.owner());
    } else if (action instanceof RpcAction.Resumed resumed
        && resumed.point() == RpcPreemptPoint.STORE) {
      ServedRequest request = requests.get(resumed.request());
      new Commits(this, targetOf(request)).write(request);
    } else if (action instanceof RpcAction.Resumed resumed) {
      ServedRequest request = requests.get(resumed.request());
      new TargetService(this, targetOf(request)).run(request);
    } else if (action instanceof RpcAction.TakeOver asked && !targets.containsKey(asked.target())) {
      note(new RpcFact.MountRequested(asked.target()));
    } else if (action instanceof RpcAction.Mounted mounted) {
      mount(mounted);
    } else if (action instanceof RpcAction.Moved moved && imports.containsKey(moved.target())) {
      new Connector(this, imports.get(moved.target())).onMoved(moved);
    }
  }

  private void mount(RpcAction.Mounted mounted) {
    StorageTarget target =
        new StorageTarget(mounted.target(), mounted.instance(), mounted.committed());
    if (targets.putIfAbsent(target.id, target) == null) {
      target.recovering = !mounted.clients().isEmpty();
      mounted
          .clients()
          .forEach(known -> new Exports(this, target).add(known.client(), known.handle()));
      note(new RpcFact.TargetMounted(target.id, mounted.clients().size()));
    }
  }

  public long nextTimer() {
    long next = Time.NEVER;
    for (OscImport own : imports.values()) {
      next =
          Math.min(
              Math.min(next, own.nextPing),
              Math.min(new Calls(this, own).nextTimer(), new WriteCache(this, own).nextTimer()));
    }
    for (StorageTarget target : targets.values()) {
      next = Math.min(next, Math.min(target.commitDue, target.recoveryEnds));
      next =
          Math.min(
              next,
              Math.min(
                  new Exports(this, target).nextTimer(), new LockServer(this, target).nextTimer()));
    }
    for (ServedRequest request : requests.toList()) {
      next = Math.min(next, Math.min(request.pleadAt, request.bulkCheck));
    }
    return next;
  }

  public void onAlarm() {
    if (nextTimer() > now()) {
      return;
    }
    for (OscImport own : imports.values()) {
      new Calls(this, own).onAlarm();
      new WriteCache(this, own).onAlarm();
      new Connector(this, own).onAlarm();
    }
    for (int number = 0; number < requests.limit(); number++) {
      ServedRequest request = requests.find(number);
      if (request != null && request.pleadAt <= now()) {
        new TargetService(this, targetOf(request)).plead(request);
      }
      if (request != null && request.bulkCheck <= now()) {
        new BulkMover(this, targetOf(request)).giveUp(request);
      }
    }
    for (StorageTarget target : targets.values()) {
      if (target.commitDue <= now()) {
        new Commits(this, target).commit();
      }
      new LockServer(this, target).onAlarm();
      new TargetRecovery(this, target).onAlarm();
      new Exports(this, target).onAlarm();
    }
  }

  /** Whether it has work to finish, or a connection to mend or to give up. */
  public boolean isBusy() {
    return requests.size() > 0
        || imports.values().stream()
            .anyMatch(
                own ->
                    !own.mount.heartbeat()
                        && (!own.calls.isEmpty()
                            || !(own.state.isSound() || own.state == ImportState.NEW)
                            || own.files.values().stream().anyMatch(OpenFile::isBusy)))
        || targets.values().stream()
            .anyMatch(
                target ->
                    target.commitDue != Time.NEVER
                        || target.recoveryEnds != Time.NEVER
                        || !target.callbacks.isEmpty()
                        || new Exports(this, target).isMissingAny());
  }

  /** How long it takes to hear from every client and server, or 0 if it has none. */
  public long round() {
    boolean connected =
        imports.values().stream().anyMatch(own -> own.state == ImportState.FULL)
            || targets.values().stream().anyMatch(target -> !target.exports.isEmpty());
    return connected ? (settings.pingInterval() + 2) * Time.SECOND : 0;
  }

  public List<ImportView> imports() {
    return imports.values().stream().map(own -> ImportView.of(own, settings)).toList();
  }

  public FileSettings settings() {
    return settings;
  }

  public void set(List<FileParameter.Setting> given) {
    settings = settings.with(given);
    for (OscImport own : imports.values()) {
      if (own.state == ImportState.FULL) {
        new Connector(this, own).putOffPing();
      }
      new Calls(this, own).goOn();
      new WriteCache(this, own).goOn();
    }
  }

  /**
   * A server commits what it has. A client writes its dirty data back, and then gives up its
   * exports.
   */
  public void unmount() {
    unmounting = true;
    targets.values().forEach(target -> new Commits(this, target).commit());
    for (OscImport own : imports.values()) {
      own.files.values().forEach(file -> file.flushed = file.written);
      new WriteCache(this, own).goOn();
      new Calls(this, own).goOn();
    }
  }

  boolean isUnmounting() {
    return unmounting;
  }

  public BufferOwner buffers() {
    return new RpcBufferOwner(this);
  }

  @Nullable OscImport importOf(int target) {
    return imports.get(target);
  }

  @Nullable StorageTarget mounted(int target) {
    return targets.get(target);
  }

  StorageTarget targetOf(ServedRequest request) {
    return requireNonNull(targets.get(request.rpc.target()));
  }

  /** The buffer stays for the early replies, until it is unlinked. */
  void awaitReplies(Rpc rpc, OpId op) {
    lnet.attach(
        new MatchEntry(
            rpc.opcode().replyPortal,
            rpc.replyBits(),
            0,
            Rpc.SIZE,
            0,
            new RpcBuffer.ReplySink(op, rpc.target(), rpc.xid(), rpc.opcode() == Opcode.CALLBACK),
            null));
  }

  void reply(RpcBuffer.Arrival came, Rpc rpc, long bits, RpcReply reply) {
    lnet.put(
        came.back(rpc.opcode().replyPortal, bits),
        new RpcBuffer.Reply(reply.early() ? OpId.NONE : came.op(), reply),
        false);
  }

  /** Goes on at once, unless the thread stalls here. */
  void pass(RpcPreemptPoint point, ServedRequest request, Runnable next) {
    Hold hold =
        request.op().isNone() || !kernel.mayStall()
            ? Hold.NONE
            : kernel.stallAt(point, request.op());
    if (hold.isNone()) {
      next.run();
    } else {
      kernel.after(0, hold, new RpcAction.Resumed(request.number, point));
    }
  }

  void awaitDisk(ServedRequest request, OpId owner) {
    request.stage = ServedRequest.Stage.DISK;
    kernel.after(plan.diskDelay(), Hold.NONE, new RpcAction.DiskDone(request.number, owner));
  }

  /** Each attempt takes its checksum afresh, from the pages as they then are. */
  BulkData dataOf(Job job) {
    BulkData data = BulkData.of(job.op(), job.extent().size());
    for (int part = 0;
        job.stream() < 0 && job.kind() == OpKind.WRITE && part < data.parts().size();
        part++) {
      data = data.with(part, job.op(), direct().peek(~job.stream(), part).sum());
    }
    return data;
  }

  boolean isRefusedByNic(Job job) {
    return job.stream() < 0 && direct().hasFailed(~job.stream());
  }

  StreamPlan streamOf(Job job) {
    return job.stream() < 0 ? direct().streamOf(~job.stream()) : workload.stream(job.stream());
  }

  void finish(Job job, int status) {
    if (job.stream() < 0) {
      direct().finish(~job.stream(), status, Health.OK);
    } else {
      workload.finish(job.stream(), job.op(), status, Health.OK);
    }
  }

  DirectIo direct() {
    return requireNonNull(direct);
  }

  /** Asks at a branch. If the answer matters there, a fix that was switched by hand is counted. */
  boolean has(RpcFix fix, boolean matters) {
    if (matters && build.switched().contains(fix)) {
      note(new FixReached(fix.toString()));
    }
    return build.has(fix);
  }

  boolean has(Change change) {
    return lnet.has(change);
  }

  long nextBits() {
    return ++lastBits;
  }

  ClientId identity() {
    return new ClientId(kernel.node(), kernel.boot());
  }

  Nid primaryOf(int node) {
    return kernel.directory().primaryOf(node);
  }

  FilePlan.Target planOf(int target) {
    return plan.target(target);
  }

  AdaptiveTimeout estimateOf(Opcode opcode) {
    return estimates[opcode.service()];
  }

  Slots<ServedRequest> requests() {
    return requests;
  }

  Lnet lnet() {
    return lnet;
  }

  Payload payload() {
    return payload;
  }

  void note(Fact fact) {
    kernel.note(fact);
  }

  void wakeAt(long time) {
    kernel.wakeAt(time);
  }

  long now() {
    return kernel.now();
  }

  /** The start of the present second. Lustre keeps its deadlines in whole seconds. */
  long second() {
    return kernel.seconds() * Time.SECOND;
  }

  int secondsSince(long second) {
    return (int) ((second() - second) / Time.SECOND);
  }
}
