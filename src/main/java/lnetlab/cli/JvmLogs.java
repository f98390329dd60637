package lnetlab.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import lnetlab.engine.cluster.actor.Logging;
import lnetlab.io.EmulatorFailure;
import lnetlab.io.OutFolder;

/** The logs of a cluster's JVMs, among a run's results. */
final class JvmLogs {
  private static final Pattern NAMES =
      Pattern.compile("(conductor|fabric-\\d+|node-\\d+-.*)\\.log");

  private JvmLogs() {}

  /** Makes the folder for the JVMs' logs, and sends this one's there. */
  static Path openIn(OutFolder folder) {
    Path logs = folder.logs(NAMES);
    try {
      Logging.sendTo(Files.newOutputStream(logs.resolve("conductor.log")));
    } catch (IOException failure) {
      throw EmulatorFailure.writing(logs, failure);
    }
    return logs;
  }
}
