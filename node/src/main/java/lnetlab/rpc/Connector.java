package lnetlab.rpc;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import lnetlab.core.address.Errno;
import lnetlab.core.time.Time;
import lnetlab.release.Change;

/**
 * Takes an import through its states: the pinger, connects with their back-off, replay and
 * eviction.
 */
record Connector(RpcLayer layer, OscImport own) {
  private static final int STATES_SHOWN = 16;

  /** How often an MDS asks each target for its free space. */
  static final int HEARTBEAT = 5;

  /** A client with uncommitted writes asks this soon whether they are on disk. */
  private static final int SHORT_PING = 7;

  /** It has mounted, and has used the target, before the run began. */
  void beginMounted() {
    own.connection = 1;
    own.handle = 1;
    own.used = true;
    own.tried.set(0, new OscImport.Tried(layer.second()));
    enter(ImportState.FULL);
    putOffPing();
  }

  private void enter(ImportState state) {
    own.state = state;
    own.history.add(new ImportView.Entered(layer.now(), state));
    if (own.history.size() > STATES_SHOWN) {
      own.history.remove();
    }
    layer.note(new RpcFact.StateEntered(own.target(), state, own.peer()));
  }

  void putOffPing() {
    int interval = layer.settings().pingInterval();
    pingAt(
        layer.second()
            + Math.min(
                    interval,
                    own.mount.heartbeat()
                        ? HEARTBEAT
                        : own.retained.isEmpty() ? interval : SHORT_PING)
                * Time.SECOND);
  }

  private void pingAt(long time) {
    own.nextPing = time;
    layer.wakeAt(time);
  }

  void onAlarm() {
    if (own.nextPing > layer.now()) {
      return;
    }
    own.nextPing = Time.NEVER;
    if (own.state == ImportState.DISCONN || own.state == ImportState.NEW) {
      connect();
    } else if (own.state == ImportState.FULL && isIdle()) {
      leave();
    } else if (own.state == ImportState.FULL) {
      calls().submit(ClientCall.of(Opcode.PING));
    }
  }

  private void leave() {
    enter(ImportState.CONNECTING);
    calls().submit(ClientCall.of(Opcode.DISCONNECT));
  }

  private boolean isIdle() {
    long limit = layer.settings().span(FileParameter.IDLE_TIMEOUT);
    return limit > 0
        && !own.mount.heartbeat()
        && own.calls.isEmpty()
        && own.retained.isEmpty()
        && layer.second() - own.lastReply >= limit
        && own.files.values().stream().allMatch(file -> file.lock == null);
  }

  void onCallsChanged() {
    if (own.state == ImportState.EVICTED && own.calls.isEmpty()) {
      recover();
    } else if ((own.state == ImportState.IDLE || own.state == ImportState.NEW)
        && !own.calls.isEmpty()) {
      connect();
    } else if (layer.isUnmounting()
        && own.state == ImportState.FULL
        && own.calls.isEmpty()
        && own.dirtyBytes == 0) {
      leave();
    }
  }

  /** A request has found that the connection is gone. */
  void disconnect() {
    if (own.state == ImportState.FULL || own.state.isReplaying()) {
      enter(ImportState.DISCONN);
      own.calls.stream()
          .filter(call -> call.replay != null || call.opcode == Opcode.REPLAY_DONE)
          .forEach(call -> calls().end(call, Errno.ENOTCONN.status()));
      // A request that fails at once on every connection would otherwise leave no time for anything
      // else.
      if (own.connection > 1 && own.tried.get(own.server).at() == layer.second()) {
        pingAt(layer.second() + Time.SECOND);
      } else {
        connect();
      }
    }
  }

  /**
   * The servers take turns, from the last good one, and each round waits longer than the one
   * before.
   */
  void connect() {
    FileSettings settings = layer.settings();
    int servers = own.tried.size();
    int waited = own.latency.get(settings);
    if (own.named >= 0) {
      own.server = own.named;
      own.named = -1;
      own.failures = 0;
    } else if (own.failures > 0) {
      own.server = (own.server + 1) % servers;
    }
    if (own.failures < servers
        && waited > FileSettings.SWITCH_STEP
        && layer.has(Change.QUICK_FIRST_CONNECTS)) {
      own.latency.reset();
      own.latency.measure(FileSettings.SWITCH_STEP, layer.second(), settings);
    } else if (own.failures >= servers
        && own.failures % servers == 0
        && waited < settings.longestBackOff()) {
      own.latency.measure(
          Math.min(settings.longestBackOff(), waited + FileSettings.SWITCH_STEP),
          layer.second(),
          settings);
    }
    own.connection++;
    own.tried.set(own.server, new OscImport.Tried(layer.second()));
    own.nextPing = Time.NEVER;
    enter(ImportState.CONNECTING);
    calls().submit(ClientCall.of(Opcode.CONNECT));
  }

  /**
   * With imperative recovery, a client goes straight to the new server, once any connect under way
   * has ended.
   */
  void onMoved(RpcAction.Moved moved) {
    if (moved.instance() <= own.instance) {
      return;
    }
    own.named = own.mount.servers().indexOf(moved.server());
    if (own.state == ImportState.DISCONN) {
      connect();
    } else {
      disconnect();
    }
  }

  void onEnded(ClientCall call) {
    RpcReply.Welcome welcome = call.reply == null ? null : call.reply.welcome();
    if (call.opcode == Opcode.DISCONNECT) {
      own.handle = 0;
      own.generation++;
      enter(ImportState.IDLE);
    } else if (call.opcode == Opcode.CONNECT && welcome == null) {
      onConnectFailed(call);
    } else if (welcome != null) {
      onConnected(welcome);
    } else if (call.opcode != Opcode.PING
        && own.state.isReplaying()
        && call.attempt != null
        && call.attempt.connection() == own.connection) {
      onReplayed(call);
    }
  }

  private void onConnectFailed(ClientCall call) {
    own.failures++;
    enter(ImportState.DISCONN);
    long pause = layer.settings().connectTimeout() * Time.SECOND;
    long began = own.tried.get(own.server).at();
    boolean silent =
        call.status == Errno.ETIMEDOUT.status() || call.status == Errno.ENODEV.status();
    if (own.named >= 0
        || (silent
            && own.tried.stream()
                .anyMatch(
                    each -> each.at() == Time.NEVER || each.at() <= layer.second() - pause))) {
      connect();
    } else if (began + pause > layer.second()) {
      pingAt(began + pause);
    } else {
      pingAt(
          Math.max(layer.second(), began + pause + own.latency.get(layer.settings()) * Time.SECOND)
              + Time.SECOND);
    }
  }

  private void onConnected(RpcReply.Welcome welcome) {
    boolean hadExport = own.handle != 0;
    boolean lost = hadExport && own.handle != welcome.handle();
    if (welcome.instance() != own.instance) {
      own.retained.removeIf(each -> each.executed().transno() <= welcome.survived());
    } else if (lost && !own.replaying) {
      // The server that executed them has not restarted, so they are safe.
      own.retained.clear();
    }
    own.handle = welcome.handle();
    own.instance = welcome.instance();
    own.failures = 0;
    own.named = -1;
    own.replaying = welcome.recovering();
    if (welcome.recovering()) {
      own.replayed = 0;
      enter(ImportState.REPLAY);
      replayNext();
    } else if (lost
        && own.mount.use() != FilePlan.Use.HEARTBEAT
        && (own.used || !layer.has(Change.NO_NEEDLESS_EVICTION))) {
      invalidate();
    } else if (hadExport) {
      recover();
    } else {
      becomeFull();
    }
  }

  private void replayNext() {
    Optional<OscImport.Retained> next =
        own.retained.stream()
            .filter(each -> each.executed().transno() > own.replayed)
            .min(Comparator.comparingLong(each -> each.executed().transno()));
    if (next.isPresent()) {
      own.replayed = next.get().executed().transno();
      calls()
          .submit(new ClientCall(Opcode.WRITE, next.get().job(), List.of(), next.get().executed()));
    } else {
      enter(ImportState.REPLAY_LOCKS);
      enter(ImportState.REPLAY_WAIT);
      List<Rpc.Lock> locks =
          own.files.values().stream().flatMap(file -> Stream.ofNullable(file.lock)).toList();
      calls().submit(new ClientCall(Opcode.REPLAY_DONE, Job.NONE, locks, null));
    }
  }

  private void onReplayed(ClientCall call) {
    if (call.status != 0) {
      disconnect();
    } else if (call.opcode == Opcode.REPLAY_DONE) {
      own.replaying = false;
      recover();
    } else {
      replayNext();
    }
  }

  /** All that was under way fails. The import goes on once LNet has let go of it. */
  private void invalidate() {
    own.generation++;
    enter(ImportState.EVICTED);
    own.calls.forEach(call -> calls().end(call, Errno.EIO.status()));
    own.queue.forEach(call -> calls().end(call, Errno.EIO.status()));
    own.calls.addAll(own.queue);
    own.queue.clear();
    new WriteCache(layer, own).discardAll();
  }

  /** Every request that has no answer is sent again, whether or not it has expired. */
  private void recover() {
    enter(ImportState.RECOVER);
    own.calls.stream()
        .filter(call -> call.stage == ClientCall.Stage.SENT && !call.isOfConnection())
        .forEach(calls()::withdraw);
    becomeFull();
  }

  private void becomeFull() {
    enter(ImportState.FULL);
    putOffPing();
    calls().goOn();
    new WriteCache(layer, own).goOn();
  }

  private Calls calls() {
    return new Calls(layer, own);
  }
}
