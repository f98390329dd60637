package lnetlab.cli;

import picocli.CommandLine.Option;

/** The option of the commands that look for what prevents a violation. */
final class FixesOption {
  @Option(names = "--no-fixes", description = "Skips the search for what prevents a violation.")
  private boolean skipped;

  boolean areWanted() {
    return !skipped;
  }
}
