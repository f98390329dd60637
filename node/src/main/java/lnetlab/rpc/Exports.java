package lnetlab.rpc;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.time.Time;
import lnetlab.release.Change;

/** Admits a target's clients, and evicts those that fall silent. */
record Exports(RpcLayer layer, StorageTarget target) {
  /** A new export, and before LU-18878 any, may be silent for so many ping intervals. */
  private static final int PINGS_MISSED = 6;

  ClientExport add(ClientId client, int handle) {
    ClientExport export = new ClientExport(client, handle);
    export.connection = handle;
    target.exports.put(client, export);
    startAfresh(export);
    return export;
  }

  /** It mounted long ago, and has just been heard from. */
  void addMounted(int client) {
    ClientExport export = add(new ClientId(client, 0), 1);
    export.deadline = 0;
    renew(
        export,
        new RpcBuffer.Arrival(OpId.NONE, layer.primaryOf(client), layer.primaryOf(target.id)),
        Opcode.PING);
    target.soonest = export.deadline;
    layer.wakeAt(nextTimer());
  }

  void startAfresh(ClientExport export) {
    export.lastHeard = layer.second();
    export.deadline = layer.second() + Time.SECOND * PINGS_MISSED * layer.settings().pingInterval();
    target.soonest = Math.min(target.soonest, export.deadline);
    layer.wakeAt(nextTimer());
  }

  void connect(RpcBuffer.Arrival came, Rpc rpc) {
    new TargetRecovery(layer, target).open();
    ClientExport export = target.exports.get(rpc.client());
    if (export != null ? rpc.connection() <= export.connection : target.recovering) {
      layer.reply(
          came,
          rpc,
          rpc.replyBits(),
          RpcReply.of((export != null ? Errno.EALREADY : Errno.EBUSY).status()));
      return;
    }
    if (export == null) {
      export = add(rpc.client(), rpc.connection());
      layer.note(new RpcFact.ExportAdded(target.id, export.client, export.handle));
    } else if (rpc.again()) {
      layer.note(new RpcFact.Reconnected(target.id, export.client, came.peer()));
    }
    export.connection = rpc.connection();
    renew(export, came, Opcode.CONNECT);
    RpcReply.Welcome welcome =
        new RpcReply.Welcome(export.handle, target.recovering, target.instance, target.survived);
    layer.reply(
        came,
        rpc,
        rpc.replyBits(),
        new RpcReply(
            0,
            false,
            layer.estimateOf(Opcode.CONNECT).get(layer.settings()),
            1,
            0,
            target.committed,
            null,
            welcome));
    new TargetService(layer, target)
        .requestsOf(export.client)
        .forEach(new BulkMover(layer, target)::checkSoon);
    new LockServer(layer, target).onReconnect(export);
    new TargetRecovery(layer, target).onReconnect(export);
  }

  /** No timer looks for dead clients. Each request does, after it has renewed its own export. */
  void renew(ClientExport export, RpcBuffer.Arrival came, Opcode opcode) {
    boolean due = !target.recovering && layer.second() > Math.min(target.soonest, target.reprieve);
    ClientExport newest =
        due
            ? Collections.max(
                target.exports.values(), Comparator.comparingLong(each -> each.deadline))
            : export;
    export.path = new RpcBuffer.Arrival(OpId.NONE, came.peer(), came.local());
    export.lastHeard = layer.second();
    export.deadline =
        Math.max(export.deadline, layer.second() + allowanceAfter(opcode) * Time.SECOND);
    if (due) {
      // If the newest is the one that has just come back, its silence goes unnoticed.
      look(layer.second() < newest.lastHeard + (newest.deadline - newest.lastHeard) / 2);
    }
  }

  private int allowanceAfter(Opcode opcode) {
    FileSettings settings = layer.settings();
    if (!layer.has(Change.ADAPTIVE_EVICTION)) {
      return PINGS_MISSED * settings.pingInterval();
    }
    return settings.allowanceFor(
        2 * settings.pingInterval()
            + settings.timeoutFor(layer.estimateOf(opcode).get(settings))
            + settings.connectTimeout()
            + 2 * settings.bounded(1));
  }

  /** If all were silent, the fault may be the server's own, so it gives them a second wait. */
  private void look(boolean othersActive) {
    FileSettings settings = layer.settings();
    List<ClientExport> silent =
        target.exports.values().stream().filter(each -> layer.second() > each.deadline).toList();
    boolean waited = layer.second() > target.reprieve;
    if (waited
        || (target.reprieve == Time.NEVER && othersActive && layer.has(Change.PROMPT_EVICTION))) {
      target.reprieve = Time.NEVER;
      silent.forEach(
          each ->
              evict(
                  each,
                  RpcFact.Timer.PING,
                  each.lastHeard,
                  (int) ((each.deadline - each.lastHeard) / Time.SECOND),
                  false));
    } else if (target.reprieve == Time.NEVER && !silent.isEmpty()) {
      int rounds = 3 * (settings.connectTimeout() + settings.longestBackOff());
      target.reprieve =
          layer.second()
              + (layer.has(Change.ADAPTIVE_EVICTION)
                      ? rounds + rounds / 16
                      : 3 * settings.pingInterval())
                  * Time.SECOND;
    }
    target.soonest =
        target.exports.values().stream().mapToLong(each -> each.deadline).min().orElse(Time.NEVER);
    layer.wakeAt(nextTimer());
  }

  /** With no MDS named, the target looks whenever an MDS would have asked it something. */
  long nextTimer() {
    long after = target.reprieve != Time.NEVER ? target.reprieve : target.soonest;
    long beat = Connector.HEARTBEAT * Time.SECOND;
    return !layer.planOf(target.id).looksByItself() || target.recovering || after == Time.NEVER
        ? Time.NEVER
        : Math.max(layer.now(), after - after % beat + beat);
  }

  void onAlarm() {
    if (nextTimer() <= layer.now()) {
      look(true);
    }
  }

  /** The client is told nothing. It finds out when it next connects. */
  void evict(ClientExport export, RpcFact.Timer timer, long since, int allowed, boolean answered) {
    Nid peer = export.path == null ? layer.primaryOf(export.client.node()) : export.path.peer();
    if (export.client.node() != layer.planOf(target.id).idleMds()) {
      layer.note(
          new RpcFact.Evicted(target.id, export.client, peer, timer, since, allowed, answered));
    }
    remove(export);
  }

  void remove(ClientExport export) {
    target.exports.remove(export.client);
    TargetService service = new TargetService(layer, target);
    for (ServedRequest request : service.requestsOf(export.client)) {
      if (request.stage == ServedRequest.Stage.HELD) {
        service.reply(request, Errno.ENOTCONN.status());
      } else {
        new BulkMover(layer, target).checkSoon(request);
      }
    }
    new LockServer(layer, target).freeAllOf(export.client);
  }

  /** Whether some client has missed a ping, and so may yet be evicted. */
  boolean isMissingAny() {
    long since = layer.second() - (layer.settings().pingInterval() + 1) * Time.SECOND;
    return !target.recovering
        && target.exports.values().stream().anyMatch(each -> each.lastHeard < since);
  }
}
