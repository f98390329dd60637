package lnetlab.engine.live.api;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import lnetlab.io.BadInput;
import lnetlab.io.Json;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to reach a live cluster. {@code up} leaves it in a file that only its user can
 * read.
 *
 * @param pid the process of {@code up}
 * @param started when that began, in milliseconds, which tells it from a later one with the same id
 */
public record Access(String url, String token, long pid, long started) {
  private static final int TOKEN_BYTES = 32;
  private static final int LEAST_TOKEN_LENGTH = 16;

  /** A process's start is worked out from the clock, so two readings may differ a little. */
  private static final long START_SLACK_MILLIS = 5000;

  public static Access ofThisProcess(String url, String token) {
    ProcessHandle self = ProcessHandle.current();
    return new Access(url, token, self.pid(), startOf(self));
  }

  private static long startOf(ProcessHandle process) {
    return process.info().startInstant().map(Instant::toEpochMilli).orElse(0L);
  }

  public static String newToken() {
    byte[] bytes = new byte[TOKEN_BYTES];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  public static String tokenIn(Path file) {
    try {
      String token = Files.readString(file, StandardCharsets.ISO_8859_1).strip();
      if (token.length() < LEAST_TOKEN_LENGTH || !token.matches("[\\w.~+/=-]+")) {
        throw new BadInput(
            file
                + ": a token is one word of at least "
                + LEAST_TOKEN_LENGTH
                + " letters and digits");
      }
      return token;
    } catch (IOException failure) {
      throw BadInput.unreadable(file.toString(), failure);
    }
  }

  /** Compares in constant time. */
  static boolean matches(String token, @Nullable String offered) {
    return offered != null
        && MessageDigest.isEqual(
            token.getBytes(StandardCharsets.UTF_8), offered.getBytes(StandardCharsets.UTF_8));
  }

  /** The cluster that the file tells of, unless there is no file or that cluster has ended. */
  public static Optional<Access> read(Path file) {
    Access access;
    try {
      access = Json.MAPPER.readValue(Files.readAllBytes(file), Access.class);
    } catch (NoSuchFileException none) {
      return Optional.empty();
    } catch (com.fasterxml.jackson.core.JacksonException other) {
      throw foreign(file);
    } catch (IOException failure) {
      throw BadInput.unreadable(file.toString(), failure);
    }
    if (access == null || access.url() == null || access.token() == null) {
      throw foreign(file);
    }
    return ProcessHandle.of(access.pid())
        .filter(process -> Math.abs(startOf(process) - access.started()) < START_SLACK_MILLIS)
        .map(process -> access);
  }

  private static BadInput foreign(Path file) {
    return new BadInput(file + " was not written by 'lnetlab up'; choose another --access");
  }

  /** Refuses a file that a running cluster holds, and removes one that an ended one left. */
  public static void makeRoom(Path file) {
    read(file)
        .ifPresent(
            other -> {
              throw new BadInput(
                  "a live cluster is up already, as pid "
                      + other.pid()
                      + "; end it with 'lnetlab ctl down', or give this one another --access than "
                      + file);
            });
    file.toFile().delete();
  }

  /**
   * The file has its mode from its creation on, so there is no moment at which others can open it.
   */
  public void write(Path file) {
    try {
      Path folder = Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
      Path partial =
          Files.createTempFile(
              folder,
              "access",
              ".partial",
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      try {
        Files.move(Files.writeString(partial, Json.pretty(this), StandardOpenOption.WRITE), file);
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException failure) {
      throw new BadInput(
          "cannot write " + file + ": " + BadInput.reason(failure) + "; choose another --access");
    }
  }
}
