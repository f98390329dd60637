package lnetlab.engine.cluster;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.engine.cluster.actor.ConductorSystem;
import lnetlab.fabric.actor.RoleSettings;
import lnetlab.fabric.actor.TransportEvent;
import lnetlab.fabric.wire.JvmControl;
import lnetlab.fabric.wire.JvmMessage;
import lnetlab.fabric.wire.Role;
import lnetlab.fabric.wire.Window;
import lnetlab.io.EmulatorFailure;
import lnetlab.result.Result;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/** The JVMs of a run: which one runs each participant, and whether they are all still there. */
public final class ClusterJvms implements AutoCloseable {
  private static final long TICK_MILLIS = 500;

  /** How long nobody must have said hello before all are taken to have left. */
  private static final Duration FAREWELL_QUIET = Duration.ofMillis(2500);

  private static final int MOST_STARTS = 3;

  /** What other threads have for the conductor's. */
  private sealed interface News {}

  private record FromTransport(TransportEvent event) implements News {}

  /** The launcher's word that a JVM died. */
  private record Death(Launcher.Participant participant, Jvm jvm, String how) implements News {}

  /** Ends a wait early. */
  private record Wake() implements News {}

  private static final class Jvm {
    @Nullable String address;
    long pid;
    long startingTicks;
    int starts;
  }

  private final Scenario scenario;
  private final Launcher launcher;
  private final Duration patience;
  private final long startTicks;
  private final BlockingQueue<News> inbox = new LinkedBlockingQueue<>();
  private final ConductorSystem system;
  private final Map<Launcher.Participant, Jvm> participants = new LinkedHashMap<>();
  private final Map<String, Launcher.Participant> byAddress = new HashMap<>();
  private final Set<String> retired = new HashSet<>();
  private final List<Result.Jvm> processes = new ArrayList<>();
  private final SortedSet<Integer> lostNodes = new TreeSet<>();
  private final Set<Launcher.Participant> failed = new HashSet<>();
  private boolean outlivesNodes;
  private long ticks;
  private long nextTick = System.nanoTime();

  /** A JVM that is silent for longer than the patience is taken to be stuck. */
  public ClusterJvms(Scenario scenario, Launcher launcher, Config settings, Duration patience) {
    this.scenario = scenario;
    this.launcher = launcher;
    this.patience = patience;
    startTicks = patience.toMillis() * RoleSettings.START_FACTOR / TICK_MILLIS;
    IntStream.range(0, scenario.members())
        .forEach(member -> launcher.prepare(participant(Role.FABRIC, member)));
    IntStream.range(0, scenario.nodes().size())
        .forEach(node -> launcher.prepare(participant(Role.NODE, node)));
    system = new ConductorSystem(settings, patience, event -> inbox.add(new FromTransport(event)));
    processes.add(
        new Result.Jvm(Role.CONDUCTOR.toString(), "conductor", ProcessHandle.current().pid()));
  }

  public Launcher.Participant participant(Role role, int index) {
    return new Launcher.Participant(
        role, index, role == Role.FABRIC ? "fabric-" + index : scenario.nodes().name(index));
  }

  /** Every participant of the scenario, the fabric's first. */
  List<Launcher.Participant> allParticipants() {
    return Stream.concat(
            IntStream.range(0, scenario.members()).mapToObj(i -> participant(Role.FABRIC, i)),
            IntStream.range(0, scenario.nodes().size()).mapToObj(i -> participant(Role.NODE, i)))
        .toList();
  }

  /** From now on, a node whose JVM goes is listed in {@link #lostNodes}, and is no failure. */
  void outliveNodes() {
    outlivesNodes = true;
  }

  /** The nodes whose JVMs have gone, and which have not been powered off since. */
  public List<Integer> lostNodes() {
    return List.copyOf(lostNodes);
  }

  /** The process id of a node's JVM on its own host, if it has one. */
  public @Nullable Long pidOf(int node) {
    Jvm jvm = participants.get(participant(Role.NODE, node));
    return jvm == null || jvm.address == null ? null : jvm.pid;
  }

  /** Asks for a JVM for the participant, unless it has one. */
  public void provide(Launcher.Participant participant) {
    if (!participants.containsKey(participant)) {
      Jvm jvm = new Jvm();
      participants.put(participant, jvm);
      launch(participant, jvm);
    }
  }

  private void launch(Launcher.Participant participant, Jvm jvm) {
    jvm.starts++;
    launcher.start(
        participant, system.address(), how -> inbox.add(new Death(participant, jvm, how)));
  }

  /** The address of the participant's JVM. Between windows, this waits for it to say hello. */
  public String awaitAddress(Launcher.Participant participant) {
    Jvm jvm = requireNonNull(participants.get(participant));
    while (jvm.address == null) {
      idle(Duration.ofMillis(TICK_MILLIS));
    }
    return jvm.address;
  }

  /** Waits for one member to see the others. They can all be alive, and yet never meet. */
  void awaitFabricReady() {
    for (long last = ticks + startTicks; ticks <= last; ) {
      if (poll(Duration.ofMillis(TICK_MILLIS)) instanceof JvmControl.FabricReady) {
        return;
      }
    }
    throw failure(
        participant(Role.FABRIC, 0),
        "the fabric's members did not find each other within "
            + startTicks * TICK_MILLIS / 1000
            + " s");
  }

  /** Between windows, watches the JVMs until there is any news, or for at most this long. */
  public void idle(Duration most) {
    JvmMessage stray = poll(most);
    if (stray != null) {
      throw new EmulatorFailure(
          "a " + stray.getClass().getSimpleName() + " came while no window was open");
    }
  }

  /** Ends an {@link #idle}. Any thread may call it. */
  public void wake() {
    inbox.add(new Wake());
  }

  /** Ends the participant's JVM at once. */
  public void powerOff(Launcher.Participant participant) {
    String address = awaitAddress(participant);
    participants.remove(participant);
    byAddress.remove(address);
    retire(address);
    lostNodes.remove(participant.index());
    launcher.kill(participant, () -> system.halt(address, true));
  }

  private void retire(String address) {
    retired.add(address);
    system.disconnect(address);
  }

  public void send(String address, JvmMessage message) {
    system.send(address, message);
  }

  /** Waits for the next message that is not about the JVMs, or for the news of a lost node. */
  public JvmMessage receive() {
    List<Integer> known = lostNodes();
    while (true) {
      JvmMessage message = poll(Duration.ofMillis(TICK_MILLIS));
      if (message != null) {
        return message;
      }
      if (lostNodes.size() > known.size()) {
        return new Window.Lost(
            lostNodes.stream().filter(node -> !known.contains(node)).findFirst().orElseThrow());
      }
    }
  }

  private @Nullable News nextNews(Duration most) {
    try {
      return inbox.poll(most.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new EmulatorFailure("the run was interrupted", interrupted);
    }
  }

  private @Nullable JvmMessage poll(Duration most) {
    News news = nextNews(most);
    // Waits are counted in ticks, so that a conductor that was itself suspended blames nobody.
    if (System.nanoTime() - nextTick >= 0) {
      nextTick = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS);
      onTick();
    }
    if (news instanceof Death death) {
      onDeath(death);
    } else if (news instanceof FromTransport from) {
      if (from.event() instanceof TransportEvent.Received received) {
        return onReceived(received.from(), received.message());
      }
      onSilent(((TransportEvent.Silent) from.event()).address());
    }
    return null;
  }

  private void onTick() {
    ticks++;
    if (system.hasStopped()) {
      throw new EmulatorFailure("the conductor failed: its actors stopped; see its log");
    }
    participants.forEach(
        (participant, jvm) -> {
          if (jvm.address == null && ++jvm.startingTicks > startTicks) {
            throw failure(
                participant,
                "its JVM did not show up within " + startTicks * TICK_MILLIS / 1000 + " s");
          }
        });
  }

  /** Deals with a message about the JVMs, and gives back any other. */
  private @Nullable JvmMessage onReceived(String from, JvmMessage message) {
    Launcher.Participant sender = byAddress.get(from);
    if (retired.contains(from)) {
      // A halt can get lost, and then the JVM goes on saying hello.
      system.halt(from, true);
    } else if (sender == null) {
      if (message instanceof JvmControl.Hello hello) {
        admit(from, hello);
      }
    } else if (message instanceof JvmControl.Failure failure) {
      throw failure(sender, failure.reason());
    } else if (message instanceof JvmControl.Unreachable unreachable) {
      onUnreachable(sender, unreachable.address());
    } else if (!(message instanceof JvmControl.Hello)) {
      return message;
    }
    return null;
  }

  private void onSilent(String address) {
    Launcher.Participant participant = byAddress.get(address);
    if (participant == null) {
      retire(address);
    } else {
      lose(
          participant,
          "its JVM has been silent for "
              + patience.toSeconds()
              + " s, so it is stopped, stuck or gone");
    }
  }

  private void onUnreachable(Launcher.Participant witness, String address) {
    Launcher.Participant participant = byAddress.get(address);
    if (witness.equals(participant)) {
      lose(witness, "it was removed from the fabric's cluster");
    } else if (participant != null) {
      lose(
          participant,
          "its JVM has been silent towards "
              + witness
              + " for as long as the patience, so it is stopped, stuck, gone or cut off");
    }
  }

  private void onDeath(Death death) {
    Jvm jvm = death.jvm();
    if (!jvm.equals(participants.get(death.participant()))) {
      return;
    }
    if (mayLose(death.participant()) && jvm.address == null && jvm.starts < MOST_STARTS) {
      // Virtual time was waiting for this JVM, so nothing is lost with it.
      launch(death.participant(), jvm);
    } else {
      lose(death.participant(), death.how());
    }
  }

  private boolean mayLose(Launcher.Participant participant) {
    return outlivesNodes && participant.role() == Role.NODE;
  }

  private void lose(Launcher.Participant participant, String how) {
    if (!mayLose(participant) || requireNonNull(participants.get(participant)).address == null) {
      throw failure(participant, how);
    }
    lostNodes.add(participant.index());
  }

  private void admit(String address, JvmControl.Hello hello) {
    Launcher.Participant participant =
        participants.keySet().stream()
            .filter(each -> each.isClaimedBy(hello))
            .findFirst()
            .orElse(null);
    if (participant == null) {
      return;
    }
    Jvm jvm = requireNonNull(participants.get(participant));
    if (jvm.address != null) {
      lose(participant, "its JVM was replaced by another in mid-run, or two claim its number");
      return;
    }
    jvm.address = address;
    jvm.pid = hello.pid();
    byAddress.put(address, participant);
    processes.add(new Result.Jvm(participant.role().toString(), participant.name(), hello.pid()));
  }

  private EmulatorFailure failure(Launcher.Participant participant, String reason) {
    failed.add(participant);
    return new EmulatorFailure(
        participant + " failed: " + reason + "; see " + launcher.logOf(participant));
  }

  /**
   * Tells the JVMs that others started that the run is over. A node that was powered off has a new
   * JVM on the way, so this waits for that one too, though for no longer than the patience.
   */
  private void dismiss() {
    Set<Launcher.Participant> awaited = new HashSet<>(allParticipants());
    awaited.removeAll(failed);
    awaited.removeAll(byAddress.values());
    byAddress.keySet().forEach(address -> system.halt(address, false));
    long deadline = System.nanoTime() + patience.toNanos();
    while (System.nanoTime() - deadline < 0) {
      News news = nextNews(FAREWELL_QUIET);
      if (news == null && awaited.isEmpty()) {
        return;
      }
      if (news instanceof FromTransport from
          && from.event() instanceof TransportEvent.Received received
          && received.message() instanceof JvmControl.Hello hello) {
        boolean poweredOff = retired.contains(received.from());
        system.halt(received.from(), poweredOff);
        awaited.removeIf(participant -> !poweredOff && participant.isClaimedBy(hello));
      }
    }
  }

  /** Every JVM that has taken part. */
  public List<Result.Jvm> processes() {
    return processes.stream()
        .sorted(Comparator.comparing(Result.Jvm::role).thenComparing(Result.Jvm::name))
        .toList();
  }

  @Override
  public void close() {
    try {
      if (!launcher.endsItsJvms()) {
        dismiss();
      }
    } finally {
      system.close();
    }
  }
}
