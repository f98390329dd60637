package lnetlab.rpc;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import lnetlab.app.workload.OpKind;
import lnetlab.core.address.Errno;
import lnetlab.core.time.Time;

/** A client's side of file I/O: its locks, its dirty data, and fsync. */
record WriteCache(RpcLayer layer, OscImport own) {
  /** Linux writes dirty data back after this long. */
  private static final long WRITE_BACK = 30 * Time.SECOND;

  private static final long PAGE = 4_096;

  void begin(Job job) {
    int number = job.extent().file();
    if (own.state == ImportState.EVICTED) {
      layer.finish(job, Errno.ESHUTDOWN.status());
    } else if (job.extent().direct()
        && job.kind() != OpKind.FSYNC
        && !own.files.containsKey(number)) {
      calls().submit(ClientCall.of(job));
    } else {
      OpenFile file = own.files.computeIfAbsent(number, OpenFile::new);
      if (job.kind() == OpKind.FSYNC) {
        file.syncs.add(new OpenFile.Sync(job, file.written));
        file.flushed = file.written;
      } else {
        file.waiting.add(job);
      }
      goOn(file, false);
    }
  }

  void goOn() {
    List.copyOf(own.files.values()).forEach(file -> goOn(file, false));
  }

  /**
   * A lock that has just been granted serves the jobs that wait, even if it is wanted back already.
   */
  private void goOn(OpenFile file, boolean justGranted) {
    // They go out at the end, since a request that is sent may end another and so come here again.
    List<ClientCall> requests = new ArrayList<>();
    while (!file.waiting.isEmpty() && start(file, file.waiting.element(), justGranted, requests)) {
      file.waiting.remove();
    }
    if (file.revoked
        || file.unsentBytes >= layer.settings().get(FileParameter.MAX_PAGES_PER_RPC) * PAGE) {
      file.flushed = file.written;
    }
    while (!file.unsent.isEmpty()
        && file.unsent.element().serial() <= file.flushed
        && !file.inFlight.containsKey(file.unsent.element().job().extent().block())) {
      OpenFile.Dirty dirty = file.unsent.remove();
      file.unsentBytes -= dirty.job().extent().size();
      file.inFlight.put(dirty.job().extent().block(), dirty);
      requests.add(ClientCall.of(dirty.job()));
    }
    while (!file.syncs.isEmpty() && file.isCleanUpTo(file.syncs.get(0).upTo())) {
      Job sync = file.syncs.remove(0).job();
      if (file.failed) {
        file.failed = false;
        layer.finish(sync, Errno.EIO.status());
      } else {
        requests.add(ClientCall.of(sync));
      }
    }
    if (file.revoked
        && file.lock != null
        && !file.asking
        && file.readers == 0
        && file.isCleanUpTo(file.written)) {
      file.asking = true;
      requests.add(new ClientCall(Opcode.CANCEL, Job.NONE, List.of(file.lock), null));
    }
    layer.wakeAt(writeBackOf(file));
    requests.forEach(calls()::submit);
  }

  /** It is false if the job must wait. */
  private boolean start(OpenFile file, Job job, boolean justGranted, List<ClientCall> requests) {
    Rpc.Extent extent = job.extent();
    boolean write = job.kind() == OpKind.WRITE;
    if (!extent.direct() && !hasLock(file, job, justGranted, requests)) {
      return false;
    } else if (write && !extent.direct()) {
      return dirty(file, job);
    } else if (file.isDirty(extent.block())) {
      file.flushed = file.written;
      return false;
    }
    file.readers += extent.direct() ? 0 : 1;
    requests.add(ClientCall.of(job));
    return true;
  }

  private boolean hasLock(OpenFile file, Job job, boolean justGranted, List<ClientCall> requests) {
    boolean write = job.kind() == OpKind.WRITE;
    if (file.lock == null && !file.asking) {
      file.asking = true;
      requests.add(
          new ClientCall(Opcode.ENQUEUE, job, List.of(new Rpc.Lock(file.number, write)), null));
    } else if (file.lock != null && write && !file.lock.exclusive()) {
      file.revoked = true;
    } else {
      return file.lock != null && (justGranted || !file.revoked);
    }
    return false;
  }

  /** A client that is disconnected has no grant, and so may dirty nothing. */
  private boolean dirty(OpenFile file, Job job) {
    int size = job.extent().size();
    if (own.state != ImportState.FULL) {
      return false;
    } else if (own.dirtyBytes > 0
        && own.dirtyBytes + size > (long) layer.settings().get(FileParameter.MAX_DIRTY_MB) << 20) {
      own.files.values().stream()
          .filter(each -> !each.unsent.isEmpty())
          .forEach(each -> each.flushed = each.written);
      layer.wakeAt(layer.now());
      return false;
    }
    file.unsent.add(new OpenFile.Dirty(job, ++file.written, layer.second()));
    file.unsentBytes += size;
    own.dirtyBytes += size;

    layer.finish(job, 0);
    return true;
  }

  /** The server wants a lock back. It is false if the client has none, and awaits none. */
  boolean onCallback(int number) {
    OpenFile file = own.files.get(number);
    if (file == null || (file.lock == null && !file.asking)) {
      return false;
    }
    file.revoked = true;
    goOn(file, false);
    return true;
  }

  void onEnded(ClientCall call) {
    Job job = call.job;
    own.used |= call.status == 0 && (call.opcode == Opcode.WRITE || call.opcode == Opcode.ENQUEUE);
    if (call.opcode == Opcode.ENQUEUE || call.opcode == Opcode.CANCEL) {
      onLockAnswered(call);
    } else if (call.opcode == Opcode.WRITE && !job.extent().direct()) {
      onWrittenBack(call);
    } else {
      layer.finish(job, call.status);
      OpenFile file = own.files.get(job.extent().file());
      if (file != null && call.opcode == Opcode.READ && !job.extent().direct()) {
        file.readers--;
        goOn(file, false);
      } else if (file != null && call.opcode == Opcode.SYNC && call.status != 0) {
        file.failed = false;
      }
    }
  }

  private void onLockAnswered(ClientCall call) {
    Rpc.Lock lock = call.locks.get(0);
    OpenFile file = requireNonNull(own.files.get(lock.file()));
    boolean granted = call.opcode == Opcode.ENQUEUE && call.status == 0;
    file.asking = false;
    file.lock = granted ? lock : null;
    file.revoked &= granted;
    if (call.opcode == Opcode.ENQUEUE && !granted && call.job.equals(file.waiting.peek())) {
      layer.finish(file.waiting.remove(), call.status);
    }
    goOn(file, granted);
  }

  private void onWrittenBack(ClientCall call) {
    Job job = call.job;
    OpenFile file = requireNonNull(own.files.get(job.extent().file()));
    file.inFlight.remove(job.extent().block());
    own.dirtyBytes -= job.extent().size();
    RpcReply reply = call.reply;
    if (call.status != 0) {
      discard(file, job);
    } else if (reply != null
        && reply.executed() != null
        && reply.executed().transno() > reply.committed()) {
      own.retained.add(new OscImport.Retained(job, reply.executed()));
      new Connector(layer, own).putOffPing();
    }
    goOn();
  }

  private void discard(OpenFile file, Job job) {
    file.failed = true;
    layer.note(
        new RpcFact.Discarded(own.target(), job.op(), file.number, job.extent().size(), true));
  }

  /** After an eviction. What is in flight is discarded as its request ends. */
  void discardAll() {
    for (OscImport.Retained lost : own.retained) {
      Rpc.Extent extent = lost.job().extent();
      layer.note(
          new RpcFact.Discarded(
              own.target(), lost.job().op(), extent.file(), extent.size(), false));
    }
    own.retained.clear();
    for (OpenFile file : own.files.values()) {
      file.unsent.forEach(dirty -> discard(file, dirty.job()));
      own.dirtyBytes -= file.unsentBytes;
      file.unsent.clear();
      file.unsentBytes = 0;
      file.lock = null;
      file.revoked = false;
      file.waiting.forEach(job -> layer.finish(job, Errno.EIO.status()));
      file.waiting.clear();
    }
  }

  private static long writeBackOf(OpenFile file) {
    OpenFile.Dirty oldest = file.unsent.peek();
    return oldest == null || file.inFlight.containsKey(oldest.job().extent().block())
        ? Time.NEVER
        : oldest.since() + (oldest.serial() <= file.flushed ? 0 : WRITE_BACK);
  }

  long nextTimer() {
    long next = Time.NEVER;
    for (OpenFile file : own.files.values()) {
      next = Math.min(next, writeBackOf(file));
    }
    return Math.max(layer.now(), next);
  }

  void onAlarm() {
    for (OpenFile file : List.copyOf(own.files.values())) {
      if (writeBackOf(file) <= layer.now()) {
        file.flushed = file.written;
        goOn(file, false);
      }
    }
  }

  private Calls calls() {
    return new Calls(layer, own);
  }
}
