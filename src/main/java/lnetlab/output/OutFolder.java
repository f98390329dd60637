package lnetlab.output;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import lnetlab.input.BadInput;
import lnetlab.input.Names;
import lnetlab.run.EmulatorFailure;
import org.jspecify.annotations.Nullable;

/** The folder that a command's results go to. It overwrites none unasked, and half-writes none. */
public final class OutFolder implements AutoCloseable {
  private static final String PARTIAL = ".partial";
  private static final String CLAIM = ".lnetlab-running";

  /** What any of the commands leaves behind. */
  private static final List<String> RESULTS =
      List.of(
          "result.json",
          "findings.json",
          "diagnosis.json",
          "matrix.json",
          "history.jsonl",
          "scenario.yaml",
          "report.html");

  private static final String NESTED_RESULTS =
      "glob:{dk/*.log,findings/*/scenario.yaml,findings/*/report.html}";

  private final Path folder;
  private final FileChannel claim;
  private final Map<Path, Path> partials = new LinkedHashMap<>();
  private final Thread onExit = new Thread(this::discard, "discard-partial-results");
  private boolean discarded;

  private OutFolder(Path folder, FileChannel claim) {
    this.folder = folder;
    this.claim = claim;
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  /** Takes the folder that was asked for, or with none a new one under {@code runs/}. */
  public static OutFolder claim(@Nullable Path asked, String name, boolean overwrite) {
    Path folder = asked == null ? Path.of("runs") : asked;
    try {
      Files.createDirectories(folder);
      folder = asked == null ? createNew(folder, name) : folder;
      for (String result : RESULTS) {
        if (!overwrite && Files.exists(folder.resolve(result))) {
          throw new BadInput(
              folder
                  + " already holds "
                  + result
                  + "; choose another --out, or add --force to replace it");
        }
      }
      // The system drops the lock however this process ends, so a crash leaves no stale claim.
      FileChannel claim =
          FileChannel.open(
              folder.resolve(CLAIM), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (claim.tryLock() == null) {
        claim.close();
        throw new BadInput(folder + " is in use by another run; choose another --out");
      }
      return new OutFolder(folder, claim);
    } catch (IOException failure) {
      throw new BadInput(
          "cannot write to "
              + folder
              + ": "
              + BadInput.reason(failure)
              + "; choose another folder with --out");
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
      removeEarlierResults();
      for (Map.Entry<Path, Path> file : partials.entrySet()) {
        Files.move(file.getKey(), file.getValue(), StandardCopyOption.ATOMIC_MOVE);
      }
      partials.clear();
    } catch (IOException failure) {
      throw EmulatorFailure.writing(folder, failure);
    }
  }

  private void removeEarlierResults() throws IOException {
    boolean any = false;
    for (String result : RESULTS) {
      any |= Files.deleteIfExists(folder.resolve(result));
    }
    if (any) {
      PathMatcher nested = folder.getFileSystem().getPathMatcher(NESTED_RESULTS);
      try (Stream<Path> files = Files.walk(folder, 3)) {
        for (Path file : files.filter(each -> nested.matches(folder.relativize(each))).toList()) {
          Files.delete(file);
        }
      }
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
