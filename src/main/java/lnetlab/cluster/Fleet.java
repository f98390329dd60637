package lnetlab.cluster;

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
import lnetlab.cluster.actor.Switchboard;
import lnetlab.fabric.actor.Attachment;
import lnetlab.result.Result;
import lnetlab.run.EmulatorFailure;
import lnetlab.scenario.Scenario;
import lnetlab.wire.Control;
import lnetlab.wire.Role;
import lnetlab.wire.Window;
import lnetlab.wire.Wire;
import org.jspecify.annotations.Nullable;

/** The JVMs of a run: who sits where, and whether they are all still there. */
public final class Fleet implements AutoCloseable {
  private static final long TICK_MILLIS = 500;

  /** How long nobody must have said hello before all are taken to have left. */
  private static final Duration FAREWELL_QUIET = Duration.ofMillis(2500);

  private static final int MOST_STARTS = 3;

  /** The launcher's word that a JVM died. It never crosses the network. */
  private record Death(Launcher.Seat seat, Occupant occupant, String how) implements Wire {}

  /** Ends a wait early. It never crosses the network either. */
  private record Nudge() implements Wire {}

  private static final class Occupant {
    @Nullable String address;
    long pid;
    long silentTicks;
    int starts;
  }

  private final Scenario scenario;
  private final Launcher launcher;
  private final long patienceTicks;
  private final BlockingQueue<Switchboard.Letter> inbox = new LinkedBlockingQueue<>();
  private final Switchboard switchboard;
  private final Map<Launcher.Seat, Occupant> seats = new LinkedHashMap<>();
  private final Map<String, Launcher.Seat> byAddress = new HashMap<>();
  private final Set<String> retired = new HashSet<>();
  private final List<Result.Jvm> processes = new ArrayList<>();
  private final SortedSet<Integer> lostNodes = new TreeSet<>();
  private final Set<Launcher.Seat> failed = new HashSet<>();
  private boolean outlivesNodes;
  private long ticks;
  private long nextTick = System.nanoTime();

  /** A JVM that is silent for longer than the patience is taken to be stuck. */
  public Fleet(Scenario scenario, Launcher launcher, Config settings, Duration patience) {
    this.scenario = scenario;
    this.launcher = launcher;
    patienceTicks = Math.max(1, patience.toMillis() / TICK_MILLIS);
    IntStream.range(0, scenario.members())
        .forEach(member -> launcher.prepare(seat(Role.FABRIC, member)));
    IntStream.range(0, scenario.nodes().size())
        .forEach(node -> launcher.prepare(seat(Role.NODE, node)));
    switchboard = new Switchboard(settings, inbox::add);
    processes.add(
        new Result.Jvm(Role.CONDUCTOR.toString(), "conductor", ProcessHandle.current().pid()));
  }

  public Launcher.Seat seat(Role role, int index) {
    return new Launcher.Seat(
        role, index, role == Role.FABRIC ? "fabric-" + index : scenario.nodes().name(index));
  }

  /** Every seat of the scenario, the fabric's first. */
  List<Launcher.Seat> allSeats() {
    return Stream.concat(
            IntStream.range(0, scenario.members()).mapToObj(i -> seat(Role.FABRIC, i)),
            IntStream.range(0, scenario.nodes().size()).mapToObj(i -> seat(Role.NODE, i)))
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
    Occupant occupant = seats.get(seat(Role.NODE, node));
    return occupant == null || occupant.address == null ? null : occupant.pid;
  }

  /** Asks for a JVM for the seat, unless it has one. */
  public void fill(Launcher.Seat seat) {
    if (!seats.containsKey(seat)) {
      Occupant occupant = new Occupant();
      seats.put(seat, occupant);
      launch(seat, occupant);
    }
  }

  private void launch(Launcher.Seat seat, Occupant occupant) {
    occupant.starts++;
    launcher.start(
        seat,
        switchboard.address(),
        how -> inbox.add(new Switchboard.Letter("", new Death(seat, occupant, how))));
  }

  /** The address of the seat's JVM. Between windows, this waits for it to say hello. */
  public String awaitAddress(Launcher.Seat seat) {
    Occupant occupant = requireNonNull(seats.get(seat));
    while (occupant.address == null) {
      idle(Duration.ofMillis(TICK_MILLIS));
    }
    return occupant.address;
  }

  /** Waits for one member to see the others. They can all be alive, and yet never meet. */
  void awaitFabricReady() {
    long allowed = patienceTicks * Attachment.START_FACTOR;
    for (long last = ticks + allowed; ticks <= last; ) {
      if (poll(Duration.ofMillis(TICK_MILLIS)) instanceof Control.FabricReady) {
        return;
      }
    }
    throw failure(
        seat(Role.FABRIC, 0),
        "the fabric's members did not find each other within "
            + allowed * TICK_MILLIS / 1000
            + " s");
  }

  /** Between windows, watches the JVMs until there is any news, or for at most this long. */
  public void idle(Duration most) {
    Wire stray = poll(most);
    if (stray != null) {
      throw new EmulatorFailure(
          "a " + stray.getClass().getSimpleName() + " came while no window was open");
    }
  }

  /** Ends an {@link #idle}. Any thread may call it. */
  public void nudge() {
    inbox.add(new Switchboard.Letter("", new Nudge()));
  }

  /** Ends the seat's JVM at once. */
  public void powerOff(Launcher.Seat seat) {
    String address = awaitAddress(seat);
    seats.remove(seat);
    byAddress.remove(address);
    retired.add(address);
    lostNodes.remove(seat.index());
    launcher.kill(seat, () -> switchboard.send(address, new Control.Halt(true)));
  }

  public void send(String address, Wire message) {
    switchboard.send(address, message);
  }

  /** Waits for the next message that is not about the JVMs, or for the news of a lost node. */
  public Wire receive() {
    List<Integer> known = lostNodes();
    while (true) {
      Wire message = poll(Duration.ofMillis(TICK_MILLIS));
      if (message != null) {
        return message;
      }
      if (lostNodes.size() > known.size()) {
        return new Window.Lost(
            lostNodes.stream().filter(node -> !known.contains(node)).findFirst().orElseThrow());
      }
    }
  }

  private Switchboard.@Nullable Letter nextLetter(Duration most) {
    try {
      return inbox.poll(most.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new EmulatorFailure("the run was interrupted", interrupted);
    }
  }

  private @Nullable Wire poll(Duration most) {
    Switchboard.Letter letter = nextLetter(most);
    Wire message = letter == null ? null : take(letter);
    // Silence is counted in ticks, so that a conductor that was itself suspended blames nobody.
    if (System.nanoTime() - nextTick >= 0) {
      nextTick = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS);
      ticks++;
      seats.forEach(this::checkSilence);
    }
    return message;
  }

  private @Nullable Wire take(Switchboard.Letter letter) {
    Wire message = letter.message();
    if (retired.contains(letter.from())) {
      // A halt can get lost, and then the JVM goes on saying hello.
      switchboard.send(letter.from(), new Control.Halt(true));
      return null;
    }
    Launcher.Seat sender = byAddress.get(letter.from());
    if (sender != null) {
      requireNonNull(seats.get(sender)).silentTicks = 0;
    }
    if (message instanceof Death death) {
      onDeath(death);
    } else if (message instanceof Control.Failure failure) {
      if (sender != null) {
        throw failure(sender, failure.reason());
      } else if (letter.from().isEmpty()) {
        throw new EmulatorFailure("the conductor failed: " + failure.reason());
      }
    } else if (message instanceof Control.Hello hello) {
      if (sender == null) {
        welcome(letter.from(), hello);
      }
    } else if (sender != null) {
      return message;
    }
    return null;
  }

  private void onDeath(Death death) {
    Occupant occupant = death.occupant();
    if (!occupant.equals(seats.get(death.seat()))) {
      return;
    }
    if (mayLose(death.seat()) && occupant.address == null && occupant.starts < MOST_STARTS) {
      // Virtual time was waiting for this JVM, so nothing is lost with it.
      launch(death.seat(), occupant);
    } else {
      lose(death.seat(), occupant, death.how());
    }
  }

  private boolean mayLose(Launcher.Seat seat) {
    return outlivesNodes && seat.role() == Role.NODE;
  }

  private void lose(Launcher.Seat seat, Occupant occupant, String how) {
    if (!mayLose(seat) || occupant.address == null) {
      throw failure(seat, how);
    }
    lostNodes.add(seat.index());
  }

  private void welcome(String address, Control.Hello hello) {
    Launcher.Seat seat =
        seats.keySet().stream().filter(each -> each.isClaimedBy(hello)).findFirst().orElse(null);
    if (seat == null) {
      return;
    }
    Occupant occupant = requireNonNull(seats.get(seat));
    if (occupant.address != null) {
      lose(seat, occupant, "its JVM was replaced by another in mid-run, or two claim its number");
      return;
    }
    occupant.address = address;
    occupant.pid = hello.pid();
    occupant.silentTicks = 0;
    byAddress.put(address, seat);
    processes.add(new Result.Jvm(seat.role().toString(), seat.name(), hello.pid()));
  }

  private void checkSilence(Launcher.Seat seat, Occupant occupant) {
    boolean starting = occupant.address == null;
    if (++occupant.silentTicks > patienceTicks * (starting ? Attachment.START_FACTOR : 1)) {
      long seconds = occupant.silentTicks * TICK_MILLIS / 1000;
      lose(
          seat,
          occupant,
          starting
              ? "its JVM did not show up within " + seconds + " s"
              : "its JVM has been silent for " + seconds + " s, so it is stopped, stuck or gone");
    }
  }

  private EmulatorFailure failure(Launcher.Seat seat, String reason) {
    failed.add(seat);
    return new EmulatorFailure(seat + " failed: " + reason + "; see " + launcher.logOf(seat));
  }

  /**
   * Tells the JVMs that others started that the run is over. A node that was powered off has a new
   * JVM on the way, so this waits for that one too, though for no longer than the patience.
   */
  private void dismiss() {
    Set<Launcher.Seat> awaited = new HashSet<>(allSeats());
    awaited.removeAll(failed);
    awaited.removeAll(byAddress.values());
    byAddress.keySet().forEach(address -> switchboard.send(address, new Control.Halt(false)));
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(patienceTicks * TICK_MILLIS);
    while (System.nanoTime() - deadline < 0) {
      Switchboard.Letter letter = nextLetter(FAREWELL_QUIET);
      if (letter == null && awaited.isEmpty()) {
        return;
      }
      if (letter != null && letter.message() instanceof Control.Hello hello) {
        boolean poweredOff = retired.contains(letter.from());
        switchboard.send(letter.from(), new Control.Halt(poweredOff));
        awaited.removeIf(seat -> !poweredOff && seat.isClaimedBy(hello));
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
      switchboard.close();
    }
  }
}
