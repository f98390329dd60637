package lnetlab.cli;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import lnetlab.kfilnd.Fix;
import lnetlab.kfilnd.Release;
import lnetlab.output.Json;
import lnetlab.output.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "drivers", description = "Lists the releases, and each fix with its ticket.")
final class DriversCommand implements Callable<Integer> {
  private record ReleaseRow(String release, int timeoutSeconds, int credits, List<String> fixes) {}

  private record FixRow(
      String fix,
      @Nullable String ticket,
      @Nullable String since,
      @Nullable String firstTag,
      String summary) {}

  private record Listing(List<ReleaseRow> releases, List<FixRow> fixes) {}

  @Spec private CommandSpec spec;

  @Option(names = "--json", description = "Makes standard output one JSON document.")
  private boolean json;

  @Override
  public Integer call() {
    Listing listing =
        new Listing(
            Stream.of(Release.values())
                .map(
                    release ->
                        new ReleaseRow(
                            release.toString(),
                            release.defaultTimeoutSeconds(),
                            release.defaultCredits(),
                            release.fixes().stream().map(Fix::toString).toList()))
                .toList(),
            Stream.of(Fix.values())
                .map(
                    fix ->
                        new FixRow(
                            fix.toString(),
                            fix.ticket().orElse(null),
                            fix.since().map(Release::toString).orElse(null),
                            fix.firstTag().orElse(null),
                            fix.summary()))
                .toList());
    Table releases = new Table().row("RELEASE", "TIMEOUT", "CREDITS", "FIXES");
    listing
        .releases()
        .forEach(
            row ->
                releases.row(
                    row.release(), row.timeoutSeconds() + "s", row.credits(), row.fixes().size()));
    Table fixes = new Table().row("FIX", "TICKET", "FIRST TAG", "MODELLED FROM", "WITH IT");
    listing
        .fixes()
        .forEach(
            row ->
                fixes.row(
                    row.fix(),
                    Objects.toString(row.ticket(), "-"),
                    Objects.toString(row.firstTag(), "-"),
                    Objects.toString(row.since(), "candidate"),
                    row.summary()));
    spec.commandLine().getOut().print(json ? Json.pretty(listing) : releases + "\n" + fixes);
    return Exit.AS_EXPECTED;
  }
}
