package lnetlab.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import lnetlab.cli.Main;
import lnetlab.engine.cluster.LocalLauncher;
import lnetlab.io.Json;
import lnetlab.result.Result;
import lnetlab.scenario.Scenario;

/** The command line in a JVM of its own, as a user starts it. */
public record Launch(Process process, Path folder) implements AutoCloseable {
  private static final long PATIENCE = 150;

  public static Launch start(
      Path folder, Map<String, String> environment, List<String> javaOptions, String... args)
      throws IOException {
    List<String> command = new ArrayList<>(LocalLauncher.javaCommand(false));
    command.addAll(javaOptions);
    command.add(Main.class.getName());
    command.addAll(List.of(args));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(Files.createDirectories(folder).resolve("stdout").toFile())
            .redirectError(folder.resolve("stderr").toFile());
    builder.environment().putAll(environment);
    return new Launch(builder.start(), folder);
  }

  /** Runs a scenario, with its results in {@code out} and its JSON on standard output. */
  public static Launch run(
      Path folder, Scenario scenario, Map<String, String> environment, String... more)
      throws IOException {
    Path file =
        Files.writeString(
            Files.createDirectories(folder).resolve("input.yaml"), scenario.document().toYaml());
    return start(
        folder,
        environment,
        List.of(),
        Stream.concat(
                Stream.of(
                    "run", file.toString(), "--json", "--out", folder.resolve("out").toString()),
                Stream.of(more))
            .toArray(String[]::new));
  }

  public int exitCode() throws InterruptedException {
    assertThat(process.waitFor(PATIENCE, TimeUnit.SECONDS)).as("it ended").isTrue();
    return process.exitValue();
  }

  public Result result() throws IOException, InterruptedException {
    assertThat(exitCode()).as(errors()).isIn(0, 1);
    return Json.MAPPER.readValue(folder.resolve("stdout").toFile(), Result.class);
  }

  public String errors() throws IOException {
    return Files.readString(folder.resolve("stderr"));
  }

  /** Waits until the run has written some of its history, and gives its JVMs. */
  public List<ProcessHandle> awaitMidRun() {
    await()
        .atMost(PATIENCE, TimeUnit.SECONDS)
        .until(
            () ->
                folder.resolve("out/history.jsonl.partial").toFile().length() > 0
                    || !process.isAlive());
    return process.children().toList();
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }
}
