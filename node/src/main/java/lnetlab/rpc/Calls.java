package lnetlab.rpc;

import static java.util.Objects.requireNonNull;

import java.util.List;
import lnetlab.app.workload.MatchBits;
import lnetlab.app.workload.Parts;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.time.Time;
import lnetlab.lnet.Destination;
import lnetlab.lnet.MatchEntry;

/** Sends an import's requests, takes their replies, and expires and resends them. */
record Calls(RpcLayer layer, OscImport own) {
  void submit(ClientCall call) {
    if (call.takesSlot()) {
      own.queue.add(call);
    } else {
      admit(call);
    }
    goOn();
  }

  /** Its timeout is fixed from here on, unless an early reply changes it. */
  private void admit(ClientCall call) {
    FileSettings settings = layer.settings();
    call.xid = layer.nextBits();
    call.timeout =
        call.opcode == Opcode.CONNECT || call.opcode == Opcode.DISCONNECT
            ? settings.connectTimeout()
            : settings.timeoutFor(own.services[call.opcode.service()]);
    own.calls.add(call);
  }

  /** Takes every request as far as it can go. To end one may begin or end others. */
  void goOn() {
    boolean moved = true;
    while (moved) {
      if (!own.queue.isEmpty()
          && slotsTaken() < layer.settings().get(FileParameter.MAX_RPCS_IN_FLIGHT)) {
        admit(own.queue.remove());
      } else {
        moved = moveOne();
      }
    }
    new Connector(layer, own).onCallsChanged();
  }

  private int slotsTaken() {
    int taken = 0;
    for (ClientCall call : own.calls) {
      taken += call.takesSlot() ? 1 : 0;
    }
    return taken;
  }

  private boolean moveOne() {
    for (int i = 0; i < own.calls.size(); i++) {
      ClientCall call = own.calls.get(i);
      if (call.sending || call.pagesHeld > 0) {
        continue;
      }
      if (call.stage == ClientCall.Stage.ENDING) {
        own.calls.remove(i);
        onEnded(call);
        return true;
      } else if (call.stage == ClientCall.Stage.WAITING
          && call.notBefore == Time.NEVER
          && (own.state == ImportState.FULL || call.isOfConnection())) {
        send(call);
        return true;
      }
    }
    return false;
  }

  private void send(ClientCall call) {
    Job job = call.job;
    if (call.attempt != null && layer.isRefusedByNic(job)) {
      end(call, Errno.EIO.status());
      return;
    }
    if (call.attempt != null && !job.op().isNone()) {
      layer.note(new FileFact.Resent(job.op(), own.mount.servers().get(own.server), false));
    }
    Rpc rpc = attemptAt(call);
    call.attempt = rpc;
    call.stage = ClientCall.Stage.SENT;
    call.sending = true;
    call.reply = null;
    call.sent = layer.second();
    setDeadline(call);
    int size = job.extent().size();
    call.pagesHeld = call.opcode.hasBulk() ? Parts.count(size) : 0;
    call.awaited = call.opcode == Opcode.READ ? Parts.allOf(size) : 0;
    call.data = call.opcode == Opcode.READ ? BulkData.of(OpId.NONE, size) : null;
    for (int part = 0; part < call.pagesHeld; part++) {
      layer
          .lnet()
          .attach(
              MatchEntry.once(
                  StreamPlan.Addressing.BULK_PORTAL,
                  Parts.matchBitsOf(part, rpc.bulkBits()),
                  new RpcBuffer.Pages(
                      job.op(),
                      Parts.sizeOf(part, size),
                      own.target(),
                      call.xid,
                      job.stream(),
                      part)));
    }
    layer.awaitReplies(rpc, job.op());
    if (own.state == ImportState.FULL) {
      new Connector(layer, own).putOffPing();
    }
    layer.lnet().put(destinationOf(call, rpc), new RpcBuffer.Request(job.op(), rpc), false);
  }

  /** Each resend has new match bits, so that nothing of an earlier attempt can reach it. */
  private Rpc attemptAt(ClientCall call) {
    boolean resend = call.attempt != null;
    long bits = resend ? layer.nextBits() : call.xid;
    boolean summed = call.opcode.hasBulk() && layer.settings().isOn(FileParameter.CHECKSUMS);
    return new Rpc(
        call.opcode,
        call.xid,
        bits,
        layer.has(RpcFix.NEW_REPLY_BITS, resend) ? bits : call.xid,
        own.target(),
        layer.identity(),
        own.connection,
        call.timeout,
        call.opcode == Opcode.CONNECT ? own.handle != 0 : resend,
        own.calls.get(0).xid - 1,
        call.job.extent(),
        summed ? layer.dataOf(call.job).checksum() : 0,
        call.replay,
        call.locks);
  }

  private Destination destinationOf(ClientCall call, Rpc rpc) {
    StreamPlan.Addressing given =
        call.job.op().isNone() ? null : layer.streamOf(call.job).addressing();
    Nid peer = given != null && given.to() != null && own.server == 0 ? given.to() : own.peer();
    return new Destination(
        layer.lnet().control().lockPrimary(peer),
        given == null ? own.mount.source() : given.source(),
        call.opcode.portal,
        RpcLayer.REQUEST_BITS | rpc.bulkBits(),
        given == null ? 0 : given.endpoint());
  }

  private void setDeadline(ClientCall call) {
    call.deadline = call.sent + (call.timeout + own.latency.get(layer.settings())) * Time.SECOND;
    layer.wakeAt(call.deadline);
  }

  /**
   * LNet is done with the request itself. It asks for no ACK, so a later loss shows only as
   * silence.
   */
  void onSent(ClientCall call, int status) {
    call.sending = false;
    if (status != 0 && call.stage == ClientCall.Stage.SENT && call.reply == null) {
      expire(call, RpcFact.Expiry.NETWORK_ERROR);
    }
    goOn();
  }

  void onPagesServed(ClientCall call, int part, int status) {
    call.pagesHeld--;
    if (call.stage == ClientCall.Stage.SENT && status != 0) {
      expire(call, RpcFact.Expiry.NETWORK_ERROR);
    } else if (call.stage == ClientCall.Stage.SENT) {
      call.awaited &= ~(1L << part);
      endIfWhole(call);
    }
    goOn();
  }

  void onReply(ClientCall call, RpcReply reply) {
    if (call.stage != ClientCall.Stage.SENT || call.reply != null) {
      return;
    }
    if (reply.welcome() != null) {
      own.latency.reset();
    }
    int onTheWay = layer.secondsSince(call.sent) - reply.took();
    own.latency.measure(Math.max(0, onTheWay) + 1, layer.second(), layer.settings());
    if (reply.early()) {
      call.timeout = reply.estimate();
      setDeadline(call);
      return;
    }
    own.highestAnswered = Math.max(own.highestAnswered, call.xid);
    own.lastReply = call.opcode == Opcode.PING ? own.lastReply : layer.second();
    if (reply.estimate() > 0) {
      own.services[call.opcode.service()] = reply.estimate();
    }
    if (own.state == ImportState.FULL) {
      own.retained.removeIf(each -> each.executed().transno() <= reply.committed());
    }
    if (reply.status() == Errno.ENOTCONN.status() || reply.status() == Errno.ENODEV.status()) {
      layer.note(
          new RpcFact.Refused(
              own.target(), call.job.op(), call.opcode, own.peer(), reply.status()));
      setBack(call, reply.status(), true);
    } else {
      call.reply = reply;
      endIfWhole(call);
    }
    goOn();
  }

  /** A read needs both its reply and its bulk, in either order. */
  private void endIfWhole(ClientCall call) {
    RpcReply reply = call.reply;
    if (reply == null || (reply.status() == 0 && call.awaited != 0)) {
      return;
    }
    long asked = requireNonNull(call.attempt).checksum();
    BulkData data = call.data;
    if (reply.status() == 0
        && asked != 0
        && reply.checksum() != (data == null ? asked : data.checksum())) {
      redo(call);
      return;
    }
    if (reply.status() == 0 && data != null) {
      data.owners().forEach(owner -> layer.note(new FileFact.BlockRead(call.job.op(), owner)));
    }
    end(call, reply.status());
  }

  /** It becomes a new request, which goes out a second later each time. */
  private void redo(ClientCall call) {
    if (++call.redone > layer.settings().get(FileParameter.RESEND_COUNT)) {
      end(call, Errno.EIO.status());
      return;
    }
    layer.note(new FileFact.Resent(call.job.op(), own.mount.servers().get(own.server), true));
    unlink(call);
    call.stage = ClientCall.Stage.ENDING;
    call.notBefore = layer.now() + Math.min(call.redone, call.timeout) * Time.SECOND;
  }

  void onAlarm() {
    for (ClientCall call : List.copyOf(own.calls)) {
      if (call.notBefore <= layer.now() && call.stage == ClientCall.Stage.WAITING) {
        call.notBefore = Time.NEVER;
      } else if (call.deadline <= layer.now()) {
        expire(call, call.sending ? RpcFact.Expiry.SENT_DELAY : RpcFact.Expiry.SLOW_REPLY);
      }
    }
    goOn();
  }

  private void expire(ClientCall call, RpcFact.Expiry why) {
    own.timeouts++;
    layer.note(
        new RpcFact.Expired(
            own.target(),
            call.job.op(),
            call.opcode,
            call.xid & MatchBits.WITHIN_RANGE,
            own.peer(),
            why,
            call.sent,
            call.deadline));
    if (call.reply != null
        && why != RpcFact.Expiry.NETWORK_ERROR
        && !layer.has(RpcFix.FAIL_UNLINKED_BULK, true)) {
      call.awaited = 0;
      endIfWhole(call);
      return;
    }
    boolean overtaken =
        call.opcode == Opcode.PING && own.highestAnswered > call.xid && isOfThisConnection(call);
    setBack(
        call, Errno.ETIMEDOUT.status(), !overtaken || !layer.has(RpcFix.IGNORE_OLD_PINGS, true));
  }

  private boolean isOfThisConnection(ClientCall call) {
    return requireNonNull(call.attempt).connection() == own.connection;
  }

  /**
   * Ends an attempt. The request waits for the import, unless it is one of those that are never
   * resent.
   */
  private void setBack(ClientCall call, int status, boolean disconnects) {
    if (call.isOfConnection()) {
      end(call, status);
    } else {
      withdraw(call);
    }
    if (disconnects && isOfThisConnection(call)) {
      new Connector(layer, own).disconnect();
    }
  }

  /** It will be sent again once the import is FULL. */
  void withdraw(ClientCall call) {
    unlink(call);
    call.stage = ClientCall.Stage.WAITING;
  }

  void end(ClientCall call, int status) {
    unlink(call);
    call.stage = ClientCall.Stage.ENDING;
    call.status = status;
    call.notBefore = Time.NEVER;
  }

  private void unlink(ClientCall call) {
    if (call.stage == ClientCall.Stage.SENT) {
      Rpc rpc = requireNonNull(call.attempt);
      layer.lnet().unlink(call.opcode.replyPortal, rpc.replyBits());
      for (int part = 0; call.pagesHeld > 0 && part < Parts.count(rpc.extent().size()); part++) {
        call.pagesHeld -=
            layer
                    .lnet()
                    .unlink(
                        StreamPlan.Addressing.BULK_PORTAL, Parts.matchBitsOf(part, rpc.bulkBits()))
                ? 1
                : 0;
      }
      call.deadline = Time.NEVER;
    }
  }

  private void onEnded(ClientCall call) {
    if (call.notBefore != Time.NEVER) {
      call.stage = ClientCall.Stage.WAITING;
      call.attempt = null;
      admit(call);
      layer.wakeAt(call.notBefore);
    } else if (call.isOfConnection()) {
      new Connector(layer, own).onEnded(call);
    } else {
      new WriteCache(layer, own).onEnded(call);
    }
  }

  long nextTimer() {
    long next = Time.NEVER;
    for (ClientCall call : own.calls) {
      next =
          Math.min(next, call.stage == ClientCall.Stage.WAITING ? call.notBefore : call.deadline);
    }
    return next;
  }
}
