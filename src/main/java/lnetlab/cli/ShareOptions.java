package lnetlab.cli;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that share many runs among threads and machines. */
final class ShareOptions {
  private static final int MOST_THREADS = 1_024;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec spec;

  private int index;
  private int shards = 1;
  private boolean sharded;
  private int threads = Runtime.getRuntime().availableProcessors();

  @Option(
      names = "--shard",
      paramLabel = "I/N",
      description = "Takes one Nth of the runs, for 'merge'. I goes from 1 to N, or from 0 to N-1.")
  void setShard(String text) {
    Matcher parts = Pattern.compile("(\\d{1,6})/([1-9]\\d{0,5})").matcher(text);
    if (!parts.matches() || Integer.parseInt(parts.group(1)) > Integer.parseInt(parts.group(2))) {
      throw new CommandLine.ParameterException(
          spec.commandLine(), "--shard is I/N, as in 2/8, with I no more than N");
    }
    sharded = true;
    shards = Integer.parseInt(parts.group(2));
    index = Integer.parseInt(parts.group(1)) % shards;
  }

  @Option(names = "--threads", paramLabel = "N", description = "Default: one for each core.")
  void setThreads(int asked) {
    if (asked < 1 || asked > MOST_THREADS) {
      throw new CommandLine.ParameterException(
          spec.commandLine(), "--threads must be from 1 to " + MOST_THREADS);
    }
    threads = asked;
  }

  boolean isSharded() {
    return sharded;
  }

  /** From 0. */
  int index() {
    return index;
  }

  int shards() {
    return shards;
  }

  int threads() {
    return threads;
  }
}
