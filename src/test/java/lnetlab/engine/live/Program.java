package lnetlab.engine.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import lnetlab.cli.Main;
import lnetlab.engine.cluster.LocalLauncher;
import lnetlab.io.Json;
import lnetlab.result.Result;

/** lnetlab in a JVM of its own, as a user would start it. */
final class Program implements AutoCloseable {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(120);

  private final Process process;
  private final Path log;

  Program(Path log, Object... args) throws IOException {
    this.log = log;
    List<String> command = new ArrayList<>(LocalLauncher.javaCommand(false));
    command.add(Main.class.getName());
    Stream.of(args).map(Object::toString).forEach(command::add);
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().put("LNETLAB_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    process = builder.start();
  }

  static void waitUntil(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(System.nanoTime() - deadline).as("the wait until " + what).isNegative();
      java.util.concurrent.locks.LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
    }
  }

  static String textOf(Path file) {
    try {
      return Files.exists(file) ? new String(Files.readAllBytes(file), StandardCharsets.UTF_8) : "";
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  static Result resultIn(Path folder) throws IOException {
    return Json.MAPPER.readValue(folder.resolve("result.json").toFile(), Result.class);
  }

  String output() {
    return textOf(log);
  }

  void awaitOutput(String text) {
    waitUntil("it says '" + text + "'", () -> !process.isAlive() || output().contains(text));
    assertThat(output()).contains(text);
  }

  void assertEndsWith(int code) {
    waitUntil("it ends", () -> !process.isAlive());
    assertThat(process.exitValue()).as(output()).isEqualTo(code);
  }

  List<ProcessHandle> children() {
    return process.descendants().toList();
  }

  void terminate() {
    process.destroy();
  }

  @Override
  public void close() {
    List<ProcessHandle> children = children();
    process.destroyForcibly().onExit().join();
    children.forEach(ProcessHandle::destroyForcibly);
  }
}
