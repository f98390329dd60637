package lnetlab.cli;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import lnetlab.host.Fixes;
import lnetlab.io.Json;
import lnetlab.io.Table;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.Fix;
import lnetlab.lnd.Release;
import lnetlab.lnd.Tunables;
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
            Drivers.releases().stream()
                .map(
                    release ->
                        new ReleaseRow(
                            release.toString(),
                            defaultsOf(release).timeoutSeconds(),
                            defaultsOf(release).credits(),
                            Fixes.all().stream()
                                .filter(fix -> fix.isIn(release))
                                .map(Fix::toString)
                                .toList()))
                .toList(),
            Fixes.all().stream()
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

  /** Those of the first driver that the release has. */
  private static Tunables defaultsOf(Release release) {
    return Drivers.all().stream()
        .filter(driver -> driver.releases().contains(release))
        .findFirst()
        .orElseThrow()
        .defaults(release);
  }
}
