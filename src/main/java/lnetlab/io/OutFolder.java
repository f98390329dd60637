package lnetlab.io;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The folder that a command's results go to. It overwrites none unasked, and half-writes none. */
public final class OutFolder implements AutoCloseable {
  private static final String PARTIAL = ".partial";
  private static final String CLAIM = ".lnetlab-running";
  private static final String OWN_LOGS = ".lnetlab-logs";

  /** The other names that commands write. */
  private static final Pattern EXTRAS =
      Pattern.compile(
          "drawn.yaml|shrunk.yaml|trace.json|sweep.csv|(dk|logs|worst|findings|outages)/.*\\.(log|yaml|html|md)");

  /** The names that make a folder one of results, whoever wrote them. */
  private static final List<String> RESULTS =
      List.of(
          "result.json",
          "findings.json",
          "diagnosis.json",
          "matrix.json",
          "sweep.json",
          "assessment.json",
          "inspection.json",
          "history.jsonl",
          "history.jsonl.gz",
          "scenario.yaml",
          "recording.yaml",
          "report.html");

  private final Path folder;
  private final FileChannel claim;
  private final Inputs inputs;
  private final boolean overwrite;

  /** Whether the last run here was killed, and so may have left files half written. */
  private final boolean crashed;

  /** The files of an earlier run that go, if replacing them was asked for. */
  private final Set<Path> earlier;

  private final Set<Path> committed = new LinkedHashSet<>();
  private final Map<Path, Path> partials = new LinkedHashMap<>();
  private final Thread onExit = new Thread(this::discard, "discard-partial-results");
  private boolean discarded;

  private OutFolder(Path folder, boolean overwrite, Inputs inputs) throws IOException {
    this.folder = folder;
    this.overwrite = overwrite;
    this.inputs = inputs;
    earlier = Inventory.read(folder);
    checkMayReplace(
        Stream.concat(RESULTS.stream().map(folder::resolve).filter(Files::exists), earlier.stream())
            .toList());
    crashed = Files.exists(folder.resolve(CLAIM));
    // The system drops the lock however this process ends, so a crash leaves no stale claim.
    claim =
        FileChannel.open(
            folder.resolve(CLAIM), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (claim.tryLock() == null) {
      claim.close();
      throw new BadInput(folder + " is in use by another run; choose another --out");
    }
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  /**
   * Takes the folder that was asked for, or with none a new one under {@code runs/}. It refuses one
   * where the command would replace its own inputs.
   */
  public static OutFolder claim(
      @Nullable Path asked, String name, boolean overwrite, Inputs inputs) {
    Path folder = asked == null ? Path.of("runs") : asked;
    try {
      Files.createDirectories(folder);
      return new OutFolder(asked == null ? createNew(folder, name) : folder, overwrite, inputs);
    } catch (IOException failure) {
      throw new BadInput(
          "cannot write to "
              + folder
              + ": "
              + BadInput.reason(failure)
              + "; choose another folder with --out");
    }
  }

  private void checkIsNoInput(Path file) throws IOException {
    Optional<Path> input = inputs.sameAs(file);
    if (input.isPresent()) {
      throw new BadInput(
          "results in %s would replace the input %s; choose another --out"
              .formatted(folder, input.get()));
    }
  }

  private void checkMayReplace(List<Path> atRisk) throws IOException {
    for (Path file : atRisk) {
      checkIsNoInput(file);
    }
    if (!overwrite && !atRisk.isEmpty()) {
      throw new BadInput(
          folder
              + " already holds "
              + folder.relativize(atRisk.get(0))
              + "; choose another --out, or add --force to replace it");
    }
  }

  private static Path createNew(Path parent, String name) throws IOException {
    String stem =
        Names.forFile(name)
            + "-"
            + DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT)
                .format(LocalDateTime.now(ZoneId.systemDefault()));
    for (int n = 1; ; n++) {
      try {
        return Files.createDirectory(parent.resolve(n == 1 ? stem : stem + "-" + n));
      } catch (FileAlreadyExistsException taken) {
        // Another run began in the same second, so try the next number.
      }
    }
  }

  public Path path() {
    return folder;
  }

  /** Whether a command's results could have this name, in a folder that they go to. */
  public static boolean isResult(Path file, Path folder) {
    Path inside = folder.toAbsolutePath().normalize().relativize(file.toAbsolutePath().normalize());
    return RESULTS.contains(inside.toString()) || EXTRAS.matcher(inside.toString()).matches();
  }

  /**
   * The folder for logs, which are written in place, since they are useful when a run fails. A mark
   * in it says that the files with these names are lnetlab's own.
   */
  public Path logs(Pattern names) {
    Path logs = folder.resolve("logs");
    try (Stream<Path> present = Files.list(Files.createDirectories(logs))) {
      List<Path> atRisk =
          present.filter(file -> names.matcher(file.getFileName().toString()).matches()).toList();
      for (Path file : atRisk) {
        checkIsNoInput(file);
      }
      if (!Files.exists(logs.resolve(OWN_LOGS))) {
        checkMayReplace(atRisk);
        Files.createFile(logs.resolve(OWN_LOGS));
      }
      // A link must not lead a new log into some other file.
      for (Path file : atRisk) {
        Files.delete(file);
      }
      return logs;
    } catch (IOException failure) {
      throw EmulatorFailure.writing(logs, failure);
    }
  }

  /** Refuses at once a name that could not be written later. */
  public synchronized void reserve(String name) {
    Path target = folder.resolve(name);
    Path partial = folder.resolve(name + PARTIAL);
    boolean own = earlier.contains(target) || committed.contains(target) || RESULTS.contains(name);
    try {
      checkIsNoInput(partial);
    } catch (IOException failure) {
      throw EmulatorFailure.writing(partial, failure);
    }
    Path foreign =
        Files.exists(target) && !own
            ? target
            : Files.isRegularFile(partial) && !crashed && !overwrite ? partial : null;
    if (foreign != null) {
      throw new BadInput(
          foreign
              + " is in the way, and is not from an earlier run; move it, or choose another --out");
    }
  }

  /** Opens a file, which gets its name at {@link #commit}. The caller closes it. */
  public synchronized OutputStream open(String name) {
    Path target = folder.resolve(name);
    if (discarded) {
      throw new EmulatorFailure("the run is being stopped");
    }
    reserve(name);
    try {
      Files.createDirectories(requireNonNull(target.toAbsolutePath().getParent()));
      Path partial = folder.resolve(name + PARTIAL);
      partials.put(partial, target);
      return new BufferedOutputStream(Files.newOutputStream(partial), 1 << 16);
    } catch (IOException failure) {
      throw EmulatorFailure.writing(target, failure);
    }
  }

  /** Writes a file, which gets its name at {@link #commit}, and gives that name. */
  public Path write(String name, String text) {
    try (OutputStream out = open(name)) {
      out.write(text.getBytes(StandardCharsets.UTF_8));
      return folder.resolve(name);
    } catch (IOException failure) {
      throw EmulatorFailure.writing(folder.resolve(name), failure);
    }
  }

  /**
   * Gives the files their names, in the order written, and removes the results of an earlier run.
   * More may follow, and may replace these.
   */
  public synchronized void commit() {
    if (discarded) {
      throw new EmulatorFailure("the run is being stopped");
    }
    try {
      for (Path file : earlier) {
        Files.deleteIfExists(file);
      }
      earlier.clear();
      Map<Path, Path> contents = new LinkedHashMap<>();
      committed.forEach(file -> contents.put(file, file));
      partials.forEach((partial, file) -> contents.put(file, partial));
      Inventory.write(folder, contents);
      for (Map.Entry<Path, Path> file : partials.entrySet()) {
        Files.move(file.getKey(), file.getValue(), StandardCopyOption.ATOMIC_MOVE);
      }
      committed.addAll(partials.values());
      partials.clear();
    } catch (IOException failure) {
      throw EmulatorFailure.writing(folder, failure);
    }
  }

  /** Writes one file anywhere, whole or not at all. */
  public static void writeWhole(Path file, String text) {
    Path partial = file.resolveSibling(".lnetlab-" + UUID.randomUUID());
    try {
      Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
      Files.move(Files.writeString(partial, text), file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException failure) {
      partial.toFile().delete();
      throw EmulatorFailure.writing(file, failure);
    }
  }

  /** Throws unless {@link #writeWhole} could write this file. It leaves nothing behind. */
  public static void checkWritable(Path file) throws IOException {
    Path folder = requireNonNull(file.toAbsolutePath().getParent());
    while (!Files.exists(folder)) {
      folder = requireNonNull(folder.getParent());
    }
    // Only a trial tells: permissions say nothing of a read-only mount, or of a name too long.
    Path trial = Files.createTempDirectory(folder, ".lnetlab");
    try {
      Files.delete(Files.createFile(trial.resolve(file.getFileName())));
    } finally {
      Files.delete(trial);
    }
  }

  /** For a command that finishes its results after a signal. */
  public void outlastSignals() {
    try {
      Runtime.getRuntime().removeShutdownHook(onExit);
    } catch (IllegalStateException exiting) {
      // The hook is running already.
    }
  }

  private synchronized void discard() {
    if (!discarded) {
      discarded = true;
      partials.keySet().forEach(partial -> partial.toFile().delete());
      folder.resolve(CLAIM).toFile().delete();
    }
  }

  @Override
  public void close() {
    discard();
    outlastSignals();
    try {
      claim.close();
    } catch (IOException failure) {
      // The lock goes with the process at the latest.
    }
  }
}
