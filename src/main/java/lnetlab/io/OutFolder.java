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
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The folder that a command's results go to. It overwrites none unasked, and half-writes none. */
public final class OutFolder implements AutoCloseable {
  private static final String PARTIAL = ".partial";
  private static final String CLAIM = ".lnetlab-running";

  /** The names that make a folder one of results, whoever wrote them. */
  private static final List<String> RESULTS =
      List.of(
          "result.json",
          "findings.json",
          "diagnosis.json",
          "matrix.json",
          "sweep.json",
          "inspection.json",
          "history.jsonl",
          "history.jsonl.gz",
          "scenario.yaml",
          "recording.yaml",
          "report.html");

  private final Path folder;
  private final FileChannel claim;

  /** The files of an earlier run that go, if replacing them was asked for. */
  private final Set<Path> earlier;

  private final Map<Path, Path> partials = new LinkedHashMap<>();
  private final Thread onExit = new Thread(this::discard, "discard-partial-results");
  private boolean discarded;

  private OutFolder(Path folder, FileChannel claim, Set<Path> earlier) {
    this.earlier = earlier;
    this.folder = folder;
    this.claim = claim;
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  /**
   * Takes the folder that was asked for, or with none a new one under {@code runs/}. It refuses one
   * where the command would replace its own inputs.
   */
  public static OutFolder claim(
      @Nullable Path asked, String name, boolean overwrite, List<Path> inputs) {
    Path folder = asked == null ? Path.of("runs") : asked;
    try {
      Files.createDirectories(folder);
      folder = asked == null ? createNew(folder, name) : folder;
      Set<Path> earlier = Inventory.read(folder);
      checkMayReplace(folder, earlier, overwrite, inputs);
      // The system drops the lock however this process ends, so a crash leaves no stale claim.
      FileChannel claim =
          FileChannel.open(
              folder.resolve(CLAIM), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (claim.tryLock() == null) {
        claim.close();
        throw new BadInput(folder + " is in use by another run; choose another --out");
      }
      return new OutFolder(folder, claim, earlier);
    } catch (IOException failure) {
      throw new BadInput(
          "cannot write to "
              + folder
              + ": "
              + BadInput.reason(failure)
              + "; choose another folder with --out");
    }
  }

  private static void checkMayReplace(
      Path folder, Set<Path> earlier, boolean overwrite, List<Path> inputs) throws IOException {
    List<Path> atRisk =
        Stream.concat(RESULTS.stream().map(folder::resolve).filter(Files::exists), earlier.stream())
            .toList();
    for (Path file : atRisk) {
      for (Path input : inputs) {
        if (Files.exists(input) && Files.isSameFile(file, input)) {
          throw new BadInput(
              "results in "
                  + folder
                  + " would replace the input "
                  + input
                  + "; choose another --out");
        }
      }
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

  /** A folder inside, for files that are useful even when a run fails, such as logs. */
  public Path subfolder(String name) {
    try {
      return Files.createDirectories(folder.resolve(name));
    } catch (IOException failure) {
      throw EmulatorFailure.writing(folder.resolve(name), failure);
    }
  }

  /** Opens a file, which gets its name at {@link #commit}. The caller closes it. */
  public synchronized OutputStream open(String name) {
    Path target = folder.resolve(name);
    if (discarded) {
      throw new EmulatorFailure("the run is being stopped");
    }
    if (Files.exists(target) && !earlier.contains(target) && !RESULTS.contains(name)) {
      throw new BadInput(
          target
              + " is in the way, and is not from an earlier run; move it, or choose another --out");
    }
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
   */
  public synchronized void commit() {
    if (discarded) {
      throw new EmulatorFailure("the run is being stopped");
    }
    try {
      for (Path file : earlier) {
        Files.deleteIfExists(file);
      }
      Inventory.write(folder, partials.values(), PARTIAL);
      for (Map.Entry<Path, Path> file : partials.entrySet()) {
        Files.move(file.getKey(), file.getValue(), StandardCopyOption.ATOMIC_MOVE);
      }
      partials.clear();
    } catch (IOException failure) {
      throw EmulatorFailure.writing(folder, failure);
    }
  }

  /** Writes one file anywhere, whole or not at all. */
  public static void writeWhole(Path file, String text) {
    Path partial = Path.of(file + PARTIAL);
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
      Files.delete(Files.createFile(trial.resolve(file.getFileName() + PARTIAL)));
    } finally {
      Files.delete(trial);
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
    try {
      claim.close();
      Runtime.getRuntime().removeShutdownHook(onExit);
    } catch (IOException | IllegalStateException exiting) {
      // The lock goes with the process at the latest.
    }
  }
}
