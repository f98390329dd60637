package lnetlab.engine.live;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import lnetlab.core.history.History;
import lnetlab.core.time.Time;
import lnetlab.engine.cluster.ClusterJvms;
import lnetlab.engine.cluster.Conductor;
import lnetlab.engine.run.Load;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.run.ResultCollector;
import lnetlab.io.BadInput;
import lnetlab.io.EmulatorFailure;
import lnetlab.io.OutFolder;
import lnetlab.io.Progress;
import lnetlab.io.Units;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/**
 * Runs a scenario against the wall clock, and takes orders between windows. One thread calls {@link
 * #run}; any other may call {@link #status} and {@link #ask}.
 */
public final class LiveCluster {
  private static final long SURVEY_EVERY = 100 * Time.MILLISECOND;
  private static final long SAVE_EVERY = Time.SECOND;

  private record Request(Order order, CompletableFuture<Object> answer) {}

  /** What the cluster's page shows. */
  public record View(Status status, Scenario scenario, Load load) {}

  private record Survey(
      Status status, Scenario scenario, Load load, long time, Pace pace, long taken) {}

  private final Recording recording;
  private final Journal journal;
  private final ClusterJvms jvms;
  private final ResultCollector collector;
  private final Conductor conductor;
  private final Execs execs = new Execs();
  private final Editor editor;
  private final StatusCollector statusCollector;
  private final Path recordingFile;
  private final Queue<Request> requests = new LinkedBlockingQueue<>();
  private final CompletableFuture<Object> over = new CompletableFuture<>();
  private volatile @Nullable Survey survey;
  private Pace pace = new Pace(0, 0, 0);
  private long lastSaved;

  /** All that is due before this time has happened, and nothing else has. */
  private long now;

  /** The latest end: {@code down} sets it, and no scenario file can spell a later one. */
  private long limit = Units.MAX_DURATION;

  /** The recording goes in the folder, and what a user should see at once to the announcer. */
  public LiveCluster(
      Scenario scenario,
      ClusterJvms jvms,
      Path folder,
      List<History> listeners,
      Consumer<String> announcer) {
    this.jvms = jvms;
    recording = new Recording(scenario);
    recordingFile = folder.resolve(Recording.FILE);
    NodeWatch watch = new NodeWatch(recording);
    journal = new Journal(recording, watch, announcer);
    // The journal comes first, so that it can still ask how long an operation has waited.

    collector =
        new ResultCollector(
            recording.scenario(),
            Stream.concat(Stream.of(journal, watch, execs), listeners.stream()).toList());
    conductor = new Conductor(recording.scenario(), jvms, collector);
    editor = new Editor(recording, conductor, journal, execs);
    statusCollector = new StatusCollector(conductor.scheduler(), jvms, collector, journal, watch);
  }

  /** The scenario, with all that was added so far. */
  public Scenario scenario() {
    return recording.scenario();
  }

  public Path recordingFile() {
    return recordingFile;
  }

  /** Starts the JVMs and boots the nodes. */
  public void start(double speed, Progress progress) {
    conductor.assemble(progress);
    conductor.outliveNodes(this::recordLoss);
    now = conductor.runWindow(conductor.nextStart(), 1);
    pace = new Pace(System.nanoTime(), now, speed);
    publish();
    save();
  }

  /** Goes on until {@code down}, or the scenario's {@code until}. */
  public Outcome run() {
    try {
      while (now < end()) {
        advance();
        Request request = requests.poll();
        if (request != null) {
          serve(request);
        }
        keepUpToDate();
      }
      conductor.replan(scenario().with(recording.endingAt(now)));
      return conductor.conclude();
    } finally {
      over.completeExceptionally(new EmulatorFailure("the cluster has gone down"));
      save();
    }
  }

  private long end() {
    return Math.min(limit, conductor.scheduler().end());
  }

  /** Runs the next window if it is due. If not, lets virtual time follow the wall clock. */
  private void advance() {
    long start = conductor.nextStart();
    if (!jvms.lostNodes().isEmpty()) {
      runThisInstant();
      return;
    }
    long due = Math.min(pace.dueAt(System.nanoTime()), end());
    if (start < due) {
      now = conductor.runWindow(start, end());
      return;
    }
    now = Math.max(now, due);
    if (requests.isEmpty() && now < end()) {
      long early =
          pace.speed() == 0 ? SURVEY_EVERY : -pace.lagOf(Math.min(start, end()), System.nanoTime());
      jvms.idle(Duration.ofNanos(early < 0 ? 0 : Math.min(early, SURVEY_EVERY)));
    }
  }

  /** Runs what is due exactly now, with the power-off of any node that was lost between windows. */
  private void runThisInstant() {
    long start = conductor.nextStart();
    Set<Integer> recorded = new HashSet<>();
    while (!recorded.containsAll(jvms.lostNodes())) {
      jvms.lostNodes().stream()
          .filter(recorded::add)
          .forEach(node -> conductor.replan(recordLoss(node, now)));
      start = conductor.nextStart();
    }
    if (start == now && now < end()) {
      now = conductor.runWindow(start, now + 1);
    }
  }

  private Scenario recordLoss(int node, long at) {
    String name = scenario().nodes().name(node);
    journal.announce(at, "the JVM of " + name + " is gone, which counts as a power-off");
    return recording.powerOff(name, at);
  }

  private void serve(Request request) {
    try {
      if (request.order() instanceof Order.Exec exec && now < end()) {
        execs.await(editor.exec(exec, now, pace.speed() == 0), request.answer());
        runThisInstant();
        publish();
        save();
        return;
      }
      Object answer = carryOut(request.order());
      if (answer instanceof Order.Done done) {
        journal.announce(now, done.message());
        // So that a status which follows the answer shows the effect. A pause gathers orders
        // instead.
        if (pace.speed() > 0 || request.order() instanceof Order.Down) {
          runThisInstant();
        }
        publish();
        save();
      }
      request.answer().complete(answer);
    } catch (BadInput refused) {
      request.answer().completeExceptionally(refused);
    }
    if (request.order() instanceof Order.Down) {
      limit = now;
    }
  }

  private Object carryOut(Order order) {
    if (now >= end()) {
      throw new BadInput("the run has reached its end");
    } else if (order instanceof Order.Start start) {
      return editor.start(start.entry(), now);
    } else if (order instanceof Order.Inject inject) {
      return editor.inject(inject.fault(), now);
    } else if (order instanceof Order.Clear clear) {
      return editor.clear(clear.fault(), now);
    } else if (order instanceof Order.Power power) {
      return power.on() ? editor.powerOn(power.node(), now) : editor.powerOff(power.node(), now);
    } else if (order instanceof Order.Show show) {
      return editor.show(show.node(), now);
    } else if (order instanceof Order.Speed change) {
      pace = new Pace(System.nanoTime(), now, change.speed());
      return done(
          change.speed() == 0 ? "paused" : "the speed is now " + Pace.format(change.speed()));
    }
    return done("going down; the recording is " + recordingFile.toAbsolutePath());
  }

  private Order.Done done(String message) {
    return new Order.Done(Time.seconds(now), message, null, null);
  }

  private void keepUpToDate() {
    long reading = System.nanoTime();
    journal.announceNew(collector.checker().violations());
    execs.answer(collector.commands(), conductor.scheduler());
    journal.watchLag(now, pace.lagOf(now, reading));
    if (reading - requireNonNull(survey).taken() >= SURVEY_EVERY) {
      publish();
    }
    if (reading - lastSaved >= SAVE_EVERY) {
      save();
    }
  }

  private void publish() {
    survey =
        new Survey(
            statusCollector.survey(now, pace.speed()),
            scenario(),
            statusCollector.loadUpTo(now),
            now,
            pace,
            System.nanoTime());
  }

  /** Keeps a recording on disk that replays, however this process ends. */
  private void save() {
    lastSaved = System.nanoTime();
    OutFolder.writeWhole(recordingFile, recording.textUpTo(now));
  }

  /** The latest status. It answers at once, even while virtual time waits for a JVM. */
  public Status status() {
    Survey latest = survey;
    if (latest == null) {
      throw new EmulatorFailure("the cluster is still starting");
    }
    // A survey is allowed its usual age before the difference counts as lag.
    long lag = latest.pace().lagOf(latest.time(), System.nanoTime()) - 2 * SURVEY_EVERY;
    return latest.status().withLag(TimeUnit.NANOSECONDS.toMillis(Math.max(0, lag)) / 1000.0);
  }

  public View view() {
    Status status = status();
    Survey latest = requireNonNull(survey);
    return new View(status, latest.scenario(), latest.load());
  }

  /** Has an order carried out between two windows, and waits for the answer. */
  public Object ask(Order order) {
    CompletableFuture<Object> answer = new CompletableFuture<>();
    requests.add(new Request(order, answer));
    jvms.wake();
    try {
      return CompletableFuture.anyOf(answer, over).join();
    } catch (CompletionException failure) {
      if (answer.isDone() && !answer.isCompletedExceptionally()) {
        return answer.join();
      }
      throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
    }
  }
}
