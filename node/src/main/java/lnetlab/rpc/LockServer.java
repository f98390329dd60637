package lnetlab.rpc;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import lnetlab.app.workload.MatchBits;
import lnetlab.core.address.Errno;
import lnetlab.core.address.OpId;
import lnetlab.core.time.Time;
import lnetlab.release.Change;
import org.jspecify.annotations.Nullable;

/**
 * A target's locks: one for each client and file, which readers share. It calls them back, and
 * evicts who keeps one.
 */
record LockServer(RpcLayer layer, StorageTarget target) {
  /** A read, a write or an enqueue. */
  void onRequest(ServedRequest request) {
    if (request.rpc.opcode() != Opcode.ENQUEUE) {
      prolong(request);
    }
    request.stage = ServedRequest.Stage.HELD;
    target.held.add(request.number);
    goOn();
  }

  /** Lets through what it can. Those that want a file get it in the order in which they came. */
  private void goOn() {
    Set<Integer> contested = new HashSet<>();
    for (int number : List.copyOf(target.held)) {
      ServedRequest request = layer.requests().find(number);
      if (request == null || request.stage != ServedRequest.Stage.HELD || target.recovering) {
        continue;
      }
      Rpc rpc = request.rpc;
      int file = rpc.extent().file();
      // The server takes a lock of its own for direct I/O.
      boolean needsLock = rpc.opcode() == Opcode.ENQUEUE || rpc.extent().direct();
      if (needsLock && (contested.contains(file) || callsBackFor(request))) {
        contested.add(file);
      } else if (!waitsForWrite(request)) {
        target.held.remove(Integer.valueOf(number));
        admit(request);
      }
    }
  }

  private boolean waitsForWrite(ServedRequest request) {
    Rpc.Extent extent = request.rpc.extent();
    return request.rpc.opcode() == Opcode.WRITE
        && target.writing.containsKey(extent.key())
        && (extent.direct() || layer.has(RpcFix.SERIALIZE_WRITES, true));
  }

  private void admit(ServedRequest request) {
    Rpc rpc = request.rpc;
    if (rpc.opcode() == Opcode.ENQUEUE) {
      grant(rpc.client(), rpc.locks().get(0));
      new TargetService(layer, target).reply(request, 0);
    } else if (rpc.opcode() == Opcode.READ) {
      new Commits(layer, target).read(request);
    } else {
      target.writing.putIfAbsent(rpc.extent().key(), request.number);
      new BulkMover(layer, target).begin(request, OpId.NONE);
    }
  }

  void stopExcluding(ServedRequest request) {
    if (target.writing.remove(request.rpc.extent().key(), request.number)
        && !target.held.isEmpty()) {
      goOn();
    }
  }

  void grant(ClientId client, Rpc.Lock lock) {
    target.locks.put(
        lock.file(),
        Stream.concat(
                holdersOf(lock.file()).stream().filter(each -> !each.client().equals(client)),
                Stream.of(new StorageTarget.Granted(client, lock.exclusive())))
            .toList());
  }

  private List<StorageTarget.Granted> holdersOf(int file) {
    return target.locks.getOrDefault(file, List.of());
  }

  /** Whether another client's lock is in its way. Each such holder gets a callback. */
  private boolean callsBackFor(ServedRequest request) {
    Rpc rpc = request.rpc;
    int file = rpc.extent().file();
    boolean exclusive =
        rpc.opcode() == Opcode.ENQUEUE
            ? rpc.locks().get(0).exclusive()
            : rpc.opcode() == Opcode.WRITE;
    boolean blocked = false;
    for (StorageTarget.Granted holder : holdersOf(file)) {
      if (!holder.client().equals(rpc.client()) && (exclusive || holder.exclusive())) {
        blocked = true;
        if (callbackOf(holder.client(), file) == null) {
          callBack(requireNonNull(target.exports.get(holder.client())), file, request.op());
        }
      }
    }
    return blocked;
  }

  private StorageTarget.@Nullable Callback callbackOf(ClientId client, int file) {
    return target.callbacks.stream()
        .filter(each -> each.file == file && each.client.equals(client))
        .findFirst()
        .orElse(null);
  }

  private void callBack(ClientExport holder, int file, OpId waiter) {
    FileSettings settings = layer.settings();
    int usual =
        holder.cancelTime == 0
            ? settings.get(FileParameter.TIMEOUT)
            : settings.bounded(holder.cancelTime);
    StorageTarget.Callback callback =
        new StorageTarget.Callback(
            holder.client,
            file,
            Math.max(usual + usual / 2, settings.get(FileParameter.LDLM_ENQUEUE_MIN)),
            layer.second());
    target.callbacks.add(callback);
    layer.note(new RpcFact.CalledBack(target.id, waiter, holder.client, file, callback.allowed));
    send(callback);
  }

  /** Each attempt starts the lock's timer again. */
  private void send(StorageTarget.Callback callback) {
    withdraw(callback);
    FileSettings settings = layer.settings();
    long bits = layer.nextBits();
    Rpc rpc =
        new Rpc(
            Opcode.CALLBACK,
            bits,
            bits,
            bits,
            target.id,
            callback.client,
            0,
            settings.timeoutFor(1),
            false,
            0,
            Rpc.Extent.ofFile(callback.file),
            0,
            null,
            List.of());
    callback.attempt = rpc;
    callback.sent = layer.second();
    callback.deadline = layer.second() + (rpc.timeout() + settings.bounded(1)) * Time.SECOND;
    callback.expiry = Math.max(callback.expiry, layer.second() + callback.allowed * Time.SECOND);
    layer.wakeAt(Math.min(callback.deadline, callback.expiry));
    layer.awaitReplies(rpc, OpId.NONE);
    layer
        .lnet()
        .put(
            pathOf(callback).back(Opcode.CALLBACK.portal, RpcLayer.REQUEST_BITS | bits),
            new RpcBuffer.Request(OpId.NONE, rpc),
            false);
  }

  private RpcBuffer.Arrival pathOf(StorageTarget.Callback callback) {
    return requireNonNull(holderOf(callback).path);
  }

  private ClientExport holderOf(StorageTarget.Callback callback) {
    return requireNonNull(target.exports.get(callback.client));
  }

  private void withdraw(StorageTarget.Callback callback) {
    if (callback.attempt != null) {
      layer.lnet().unlink(Opcode.CALLBACK.replyPortal, callback.attempt.replyBits());
    }
    callback.attempt = null;
    callback.deadline = Time.NEVER;
  }

  private Optional<StorageTarget.Callback> awaiting(long xid) {
    return target.callbacks.stream()
        .filter(each -> each.attempt != null && each.attempt.xid() == xid)
        .findFirst();
  }

  /** One that could not be sent is tried again, at most once a second. */
  void onSendFailed(long xid) {
    awaiting(xid)
        .ifPresent(
            callback -> {
              callback.deadline = layer.second() + Time.SECOND;
              layer.wakeAt(callback.deadline);
            });
  }

  void onAnswer(long xid, int status) {
    awaiting(xid)
        .ifPresent(
            callback -> {
              withdraw(callback);
              if (status == Errno.EINVAL.status()) {
                cancel(holderOf(callback), callback.file);
              } else if (status != 0) {
                evict(callback, false);
              }
            });
  }

  void onReconnect(ClientExport export) {
    target.callbacks.stream()
        .filter(each -> each.attempt != null && each.client.equals(export.client))
        .toList()
        .forEach(this::send);
  }

  /** I/O under a lock that has been called back shows that its holder is at work. */
  void prolong(ServedRequest request) {
    StorageTarget.Callback callback = callbackOf(request.rpc.client(), request.rpc.extent().file());
    if (callback == null || request.rpc.extent().direct()) {
      return;
    }
    FileSettings settings = layer.settings();
    int timeout = settings.timeoutFor(layer.estimateOf(Opcode.WRITE).get(settings));
    int given = Math.max(timeout, (int) ((request.deadline - request.arrival) / Time.SECOND));
    int seconds =
        layer.has(Change.ADAPTIVE_EVICTION)
            ? settings.allowanceFor(
                given + timeout + settings.connectTimeout() + 3 * settings.bounded(1))
            : layer.has(Change.LONGER_LOCK_EXTENSION)
                ? Math.max(given + given / 2, settings.get(FileParameter.LDLM_ENQUEUE_MIN))
                : given;
    callback.expiry = Math.max(callback.expiry, layer.second() + seconds * Time.SECOND);
  }

  void cancel(ClientExport holder, int file) {
    StorageTarget.Callback callback = callbackOf(holder.client, file);
    if (callback != null) {
      holder.cancelTime = Math.max(holder.cancelTime, layer.secondsSince(callback.began));
    }
    free(holder.client, file);
    goOn();
  }

  void freeAllOf(ClientId client) {
    List.copyOf(target.locks.keySet()).forEach(file -> free(client, file));
    goOn();
  }

  private void free(ClientId client, int file) {
    StorageTarget.Callback callback = callbackOf(client, file);
    if (callback != null) {
      withdraw(callback);
      target.callbacks.remove(callback);
    }
    List<StorageTarget.Granted> left =
        holdersOf(file).stream().filter(each -> !each.client().equals(client)).toList();
    target.locks.compute(file, (unused, old) -> left.isEmpty() ? null : left);
  }

  long nextTimer() {
    return target.callbacks.stream()
        .mapToLong(each -> Math.min(each.deadline, each.expiry))
        .min()
        .orElse(Time.NEVER);
  }

  /** Resending stops once the timer's first length has passed. */
  void onAlarm() {
    for (StorageTarget.Callback callback : List.copyOf(target.callbacks)) {
      if (!target.callbacks.contains(callback)
          || Math.min(callback.deadline, callback.expiry) > layer.now()) {
        continue;
      }
      Rpc attempt = callback.attempt;
      if (attempt != null && callback.deadline <= layer.now()) {
        boolean unsent = layer.secondsSince(callback.sent) < attempt.timeout();
        layer.note(
            new RpcFact.Expired(
                target.id,
                OpId.NONE,
                Opcode.CALLBACK,
                attempt.xid() & MatchBits.WITHIN_RANGE,
                pathOf(callback).peer(),
                unsent ? RpcFact.Expiry.NETWORK_ERROR : RpcFact.Expiry.SLOW_REPLY,
                callback.sent,
                callback.deadline));
      }
      if (attempt != null && layer.secondsSince(callback.began) < callback.allowed) {
        send(callback);
      } else {
        evict(callback, attempt == null);
      }
    }
  }

  private void evict(StorageTarget.Callback callback, boolean answered) {
    new Exports(layer, target)
        .evict(
            holderOf(callback),
            RpcFact.Timer.LOCK_CALLBACK,
            callback.began,
            callback.allowed,
            answered);
  }
}
