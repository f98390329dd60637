package lnetlab.rpc;

import java.util.List;
import lnetlab.core.address.Errno;
import lnetlab.core.address.OpId;
import lnetlab.core.time.Time;

/**
 * Takes a target's requests from their arrival to their reply, and asks for more time meanwhile.
 */
record TargetService(RpcLayer layer, StorageTarget target) {
  void onArrival(RpcBuffer.Arrival came, Rpc rpc) {
    ClientExport export = target.exports.get(rpc.client());
    if (rpc.opcode() == Opcode.CONNECT) {
      new Exports(layer, target).connect(came, rpc);
      return;
    } else if (export == null || export.path == null) {
      layer.reply(came, rpc, rpc.replyBits(), RpcReply.of(Errno.ENOTCONN.status()));
      return;
    }
    ServedRequest request =
        new ServedRequest(layer.requests().nextNumber(), came, rpc, export.handle, layer.second());
    if (isOld(request, export)) {
      return;
    }
    new Exports(layer, target).renew(export, came, rpc.opcode());
    if (rpc.xid() <= export.answered) {
      noteSilence(request, RpcFact.Silence.ANSWERED);
    } else if (!isDuplicate(request)) {
      export.answered = Math.max(export.answered, rpc.answered());
      layer.requests().add(request);
      planPlea(request);
      layer.pass(RpcPreemptPoint.DEQUEUE, request, () -> run(request));
    }
  }

  private boolean isOld(ServedRequest request, ClientExport export) {
    boolean old = request.rpc.connection() < export.connection;
    if (old && layer.has(RpcFix.DROP_OLD_REQUESTS, true)) {
      noteSilence(request, RpcFact.Silence.OLD_CONNECTION);
    } else if (old) {
      layer.reply(request.came, request.rpc, request.replyBits, RpcReply.of(Errno.ESTALE.status()));
    }
    return old;
  }

  /**
   * The original answers for a resend that finds it. There is no cache of replies, so any other is
   * executed again.
   */
  private boolean isDuplicate(ServedRequest resend) {
    Rpc rpc = resend.rpc;
    List<ServedRequest> ofClient = rpc.again() ? requestsOf(rpc.client()) : List.of();
    ServedRequest original =
        ofClient.stream().filter(each -> each.rpc.xid() == rpc.xid()).findFirst().orElse(null);
    if (original == null
        || (rpc.opcode().hasBulk() && !layer.has(RpcFix.DROP_DUPLICATE_BULK, true))
        || (ofClient.stream().allMatch(each -> each.stage == ServedRequest.Stage.QUEUED)
            && !layer.has(RpcFix.CHECK_QUEUED_DUPLICATES, true))) {
      return false;
    }
    original.replyBits = rpc.replyBits();
    if (layer.has(RpcFix.INHERIT_DEADLINE, true)) {
      original.deadline = resend.deadline;
      planPlea(original);
    }
    noteSilence(resend, RpcFact.Silence.DUPLICATE);
    return true;
  }

  List<ServedRequest> requestsOf(ClientId client) {
    return layer.requests().toList().stream()
        .filter(each -> each.rpc.target() == target.id && each.rpc.client().equals(client))
        .toList();
  }

  private void noteSilence(ServedRequest request, RpcFact.Silence why) {
    layer.note(new RpcFact.Unanswered(target.id, request.op(), why));
  }

  /** A thread takes it up. */
  void run(ServedRequest request) {
    ClientExport export = target.exportOf(request);
    Rpc rpc = request.rpc;
    if (export == null) {
      reply(request, Errno.ENOTCONN.status());
    } else if (isOld(request, export)) {
      forget(request);
    } else if (layer.second() > request.deadline) {
      noteSilence(request, RpcFact.Silence.PAST_DEADLINE);
      forget(request);
    } else if (rpc.replay() != null || rpc.opcode() == Opcode.REPLAY_DONE) {
      new TargetRecovery(layer, target).onRequest(request, export);
    } else {
      execute(request, export);
    }
  }

  private void execute(ServedRequest request, ClientExport export) {
    switch (request.rpc.opcode()) {
      case READ, WRITE, ENQUEUE -> new LockServer(layer, target).onRequest(request);
      case SYNC -> {
        new Commits(layer, target).commit();
        layer.awaitDisk(request, OpId.NONE);
      }
      case CANCEL -> {
        new Commits(layer, target).commit();
        reply(request, 0);
        new LockServer(layer, target).cancel(export, request.rpc.locks().get(0).file());
      }
      case DISCONNECT -> {
        reply(request, 0);
        layer.note(new RpcFact.ExportLeft(target.id, export.client));
        new Exports(layer, target).remove(export);
      }
      default -> reply(request, 0);
    }
  }

  void onDiskDone(ServedRequest request, OpId owner) {
    if (request.rpc.opcode() == Opcode.READ) {
      layer.note(new FileFact.BlockLoaded(request.op(), owner));
      new BulkMover(layer, target).begin(request, owner);
    } else {
      reply(request, 0);
    }
  }

  void reply(ServedRequest request, int status) {
    Rpc rpc = request.rpc;
    int took = Math.max(1, layer.secondsSince(request.arrival));
    AdaptiveTimeout estimate = layer.estimateOf(rpc.opcode());
    if (status == 0 && !rpc.again() && rpc.replay() == null && rpc.opcode() != Opcode.REPLAY_DONE) {
      estimate.measure(took, layer.second(), layer.settings());
    }
    BulkData data = request.data;
    layer.reply(
        request.came,
        rpc,
        request.replyBits,
        new RpcReply(
            status,
            false,
            estimate.get(layer.settings()),
            took,
            rpc.checksum() == 0 || data == null ? 0 : data.checksum(),
            target.committed,
            request.executed,
            null));
    forget(request);
  }

  void forget(ServedRequest request) {
    layer.requests().remove(request.number);
    target.held.remove(Integer.valueOf(request.number));
    new LockServer(layer, target).stopExcluding(request);
    if (request.rpc.replay() != null && request.stage.compareTo(ServedRequest.Stage.BULK) >= 0) {
      target.replaying = false;
      new TargetRecovery(layer, target).goOn();
    }
  }

  private void planPlea(ServedRequest request) {
    request.pleadAt =
        Math.max(
            layer.second() + Time.SECOND,
            request.deadline - layer.settings().span(FileParameter.AT_EARLY_MARGIN));
    layer.wakeAt(request.pleadAt);
  }

  /**
   * The longer estimate holds for every client of this server, so all their later failures are
   * noticed later.
   */
  void plead(ServedRequest request) {
    FileSettings settings = layer.settings();
    int took = layer.secondsSince(request.arrival);
    int seconds = took + settings.get(FileParameter.AT_EXTRA);
    if (request.rpc.replay() == null && request.rpc.opcode() != Opcode.REPLAY_DONE) {
      AdaptiveTimeout estimate = layer.estimateOf(request.rpc.opcode());
      estimate.measure(seconds, layer.second(), settings);
      seconds = estimate.get(settings);
    }
    long deadline = request.arrival + seconds * Time.SECOND;
    request.pleadAt = Time.NEVER;
    if (deadline > request.deadline
        && layer.second() <= request.deadline
        && target.exportOf(request) != null) {
      request.deadline = deadline;
      planPlea(request);
      layer.note(new RpcFact.EarlyReply(target.id, request.op(), seconds));
      layer.reply(
          request.came,
          request.rpc,
          request.replyBits,
          new RpcReply(0, true, seconds, took, 0, 0, null, null));
    }
  }
}
