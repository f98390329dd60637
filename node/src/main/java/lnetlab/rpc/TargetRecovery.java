package lnetlab.rpc;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.core.address.OpId;
import lnetlab.core.time.Time;

/**
 * A target's recovery after a mount. It waits for its former clients, and executes their writes
 * again in the old order.
 */
record TargetRecovery(RpcLayer layer, StorageTarget target) {
  /** The window opens at the first connect. */
  void open() {
    if (!target.recovering || target.recoveryBegan != Time.NEVER) {
      return;
    }
    FileSettings settings = layer.settings();
    int soft = settings.get(FileParameter.RECOVERY_TIME_SOFT);
    if (settings.isOn(FileParameter.IMPERATIVE_RECOVERY)) {
      soft =
          Math.min(
              soft,
              Math.max(
                  soft / 2,
                  2
                      * (settings.longestBackOff()
                          + FileSettings.SWITCH_STEP
                          + settings.connectTimeout())));
    }
    target.recoveryBegan = layer.second();
    target.recoveryEnds = layer.second() + soft * Time.SECOND;
    extend();
    layer.note(
        new RpcFact.RecoveryBegan(
            target.id,
            target.exports.size(),
            (int) ((target.recoveryEnds - layer.second()) / Time.SECOND)));
  }

  /**
   * There is always time left for a client to lose a request and to connect twice, up to the hard
   * limit.
   */
  private void extend() {
    FileSettings settings = layer.settings();
    int least =
        settings.timeoutFor(1)
            + 2 * settings.connectTimeout()
            + 2 * (settings.longestBackOff() + FileSettings.SWITCH_STEP);
    target.recoveryEnds =
        Math.min(hardLimit(), Math.max(target.recoveryEnds, layer.second() + least * Time.SECOND));
    layer.wakeAt(target.recoveryEnds);
  }

  private long hardLimit() {
    return target.recoveryBegan + layer.settings().span(FileParameter.RECOVERY_TIME_HARD);
  }

  /** The client begins its replay again, so what it sent before is void. */
  void onReconnect(ClientExport export) {
    if (target.recovering) {
      export.recovered = false;
      held()
          .filter(request -> request.rpc.client().equals(export.client))
          .toList()
          .forEach(service()::forget);
      goOn();
    }
  }

  void onRequest(ServedRequest request, ClientExport export) {
    Rpc.Executed replay = request.rpc.replay();
    if (!target.recovering || (replay != null && replay.transno() <= target.lastTransno)) {
      service().reply(request, 0);
      return;
    }
    request.rpc.locks().forEach(lock -> new LockServer(layer, target).grant(export.client, lock));
    export.recovered = replay == null;
    request.stage = ServedRequest.Stage.HELD;
    target.held.add(request.number);
    goOn();
  }

  private Stream<ServedRequest> held() {
    return target.held.stream().map(layer.requests()::get);
  }

  /** Nothing is replayed until every client is back, so one that is absent stalls them all. */
  void goOn() {
    // Each client has at most one request held: its next write, or its last word.
    while (target.recovering && !target.replaying && target.held.size() >= target.exports.size()) {
      ServedRequest next =
          held()
              .filter(request -> request.rpc.replay() != null)
              .min(
                  Comparator.comparingLong(
                      request -> requireNonNull(request.rpc.replay()).transno()))
              .orElse(null);
      if (next == null) {
        end();
      } else {
        replay(next, requireNonNull(next.rpc.replay()));
      }
    }
  }

  /** Past a gap, a write is good only if the one before it in its file has survived. */
  private void replay(ServedRequest request, Rpc.Executed executed) {
    if (executed.transno() <= target.lastTransno) {
      service().reply(request, 0);
    } else if (executed.version() > target.survived
        && target.replayed.getOrDefault(request.rpc.extent().file(), 0L) != executed.version()) {
      evict(requireNonNull(target.exportOf(request)));
    } else {
      target.held.remove(Integer.valueOf(request.number));
      target.replaying = true;
      target.replayed.put(request.rpc.extent().file(), executed.transno());
      extend();
      new BulkMover(layer, target).begin(request, OpId.NONE);
    }
  }

  void onAlarm() {
    if (target.recoveryEnds > layer.now()) {
      return;
    }
    boolean last = layer.now() >= hardLimit();
    Set<ClientId> present =
        layer.requests().toList().stream()
            .filter(request -> request.rpc.target() == target.id)
            .map(request -> request.rpc.client())
            .collect(Collectors.toSet());
    List.copyOf(target.exports.values()).stream()
        .filter(each -> !each.recovered && (last || !present.contains(each.client)))
        .forEach(this::evict);
    if (last) {
      end();
    } else {
      extend();
      goOn();
    }
  }

  private void evict(ClientExport export) {
    target.evictedInRecovery++;
    new Exports(layer, target)
        .evict(
            export,
            RpcFact.Timer.RECOVERY,
            target.recoveryBegan,
            layer.secondsSince(target.recoveryBegan),
            export.path != null);
  }

  private void end() {
    target.recovering = false;
    target.recoveryEnds = Time.NEVER;
    target.replayed.clear();
    new Commits(layer, target).commit();
    layer.note(
        new RpcFact.RecoveryEnded(
            target.id,
            target.exports.size(),
            target.evictedInRecovery,
            layer.secondsSince(target.recoveryBegan)));
    target.exports.values().forEach(new Exports(layer, target)::startAfresh);
    held().toList().forEach(request -> service().reply(request, 0));
  }

  private TargetService service() {
    return new TargetService(layer, target);
  }
}
