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
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import lnetlab.cluster.actor.Switchboard;
import lnetlab.result.Result;
import lnetlab.run.EmulatorFailure;
import lnetlab.scenario.Scenario;
import lnetlab.wire.Control;
import lnetlab.wire.Role;
import lnetlab.wire.Wire;
import org.jspecify.annotations.Nullable;

/** The JVMs of a run: who sits where, and whether they are all still there. */
public final class Fleet implements AutoCloseable {
  private static final long TICK_MILLIS = 500;

  /** A JVM may take this many times the usual patience to start. */
  private static final int START_FACTOR = 10;

  /** The launcher's word that a JVM died. It never crosses the network. */
  private record Death(Launcher.Seat seat, String how) implements Wire {}

  private static final class Occupant {
    @Nullable String address;
    long silentTicks;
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
  private long nextTick = System.nanoTime();

  /** A JVM that is silent for longer than the patience is taken to be stuck. */
  public Fleet(Scenario scenario, Launcher launcher, Config settings, Duration patience) {
    this.scenario = scenario;
    this.launcher = launcher;
    patienceTicks = Math.max(1, patience.toMillis() / TICK_MILLIS);
    switchboard = new Switchboard(settings, inbox::add);
    processes.add(
        new Result.Jvm(Role.CONDUCTOR.toString(), "conductor", ProcessHandle.current().pid()));
  }

  public Launcher.Seat seat(Role role, int index) {
    return new Launcher.Seat(
        role, index, role == Role.FABRIC ? "fabric-" + index : scenario.nodes().name(index));
  }

  /** Asks for a JVM for the seat, unless it has one. */
  public void fill(Launcher.Seat seat) {
    if (seats.putIfAbsent(seat, new Occupant()) == null) {
      launcher.start(
          seat,
          switchboard.address(),
          how -> inbox.add(new Switchboard.Letter("", new Death(seat, how))));
    }
  }

  /** The address of the seat's JVM. Between windows, this waits for it to say hello. */
  public String awaitAddress(Launcher.Seat seat) {
    Occupant occupant = requireNonNull(seats.get(seat));
    while (occupant.address == null) {
      Wire stray = poll();
      if (stray != null) {
        throw new EmulatorFailure(
            "a " + stray.getClass().getSimpleName() + " came while no window was open");
      }
    }
    return occupant.address;
  }

  /** Ends the seat's JVM at once. */
  public void powerOff(Launcher.Seat seat) {
    String address = awaitAddress(seat);
    seats.remove(seat);
    byAddress.remove(address);
    retired.add(address);
    launcher.kill(seat, () -> switchboard.send(address, new Control.Halt(true)));
  }

  public void send(String address, Wire message) {
    switchboard.send(address, message);
  }

  /** Waits for the next message that is not about the JVMs themselves. */
  public Wire receive() {
    Wire message = poll();
    while (message == null) {
      message = poll();
    }
    return message;
  }

  private @Nullable Wire poll() {
    Switchboard.Letter letter;
    try {
      letter = inbox.poll(TICK_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new EmulatorFailure("the run was interrupted", interrupted);
    }
    Wire message = letter == null || retired.contains(letter.from()) ? null : take(letter);
    // Silence is counted in ticks, so that a conductor that was itself suspended blames nobody.
    if (System.nanoTime() - nextTick >= 0) {
      nextTick = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS);
      seats.forEach(this::checkSilence);
    }
    return message;
  }

  private @Nullable Wire take(Switchboard.Letter letter) {
    Wire message = letter.message();
    Launcher.Seat sender = byAddress.get(letter.from());
    if (sender != null) {
      requireNonNull(seats.get(sender)).silentTicks = 0;
    }
    if (message instanceof Death death) {
      throw failure(death.seat(), death.how());
    } else if (message instanceof Control.Failure failure) {
      throw sender == null
          ? new EmulatorFailure("the conductor failed: " + failure.reason())
          : failure(sender, failure.reason());
    } else if (message instanceof Control.Hello hello) {
      if (sender == null) {
        welcome(letter.from(), hello);
      }
      return null;
    }
    return message;
  }

  private void welcome(String address, Control.Hello hello) {
    Launcher.Seat seat =
        seats.keySet().stream()
            .filter(each -> each.role() == hello.role() && each.index() == hello.index())
            .findFirst()
            .orElse(null);
    if (seat == null) {
      return;
    }
    Occupant occupant = requireNonNull(seats.get(seat));
    if (occupant.address != null) {
      throw failure(seat, "its JVM was replaced by another in mid-run");
    }
    occupant.address = address;
    occupant.silentTicks = 0;
    byAddress.put(address, seat);
    processes.add(new Result.Jvm(seat.role().toString(), seat.name(), hello.pid()));
  }

  private void checkSilence(Launcher.Seat seat, Occupant occupant) {
    boolean starting = occupant.address == null;
    if (++occupant.silentTicks > patienceTicks * (starting ? START_FACTOR : 1)) {
      long seconds = occupant.silentTicks * TICK_MILLIS / 1000;
      throw failure(
          seat,
          starting
              ? "its JVM did not show up within " + seconds + " s"
              : "its JVM has been silent for " + seconds + " s, so it is stopped, stuck or gone");
    }
  }

  private EmulatorFailure failure(Launcher.Seat seat, String reason) {
    return new EmulatorFailure(seat + " failed: " + reason + "; see " + launcher.logOf(seat));
  }

  /** Every JVM that has taken part. */
  public List<Result.Jvm> processes() {
    return processes.stream()
        .sorted(Comparator.comparing(Result.Jvm::role).thenComparing(Result.Jvm::name))
        .toList();
  }

  @Override
  public void close() {
    switchboard.close();
  }
}
