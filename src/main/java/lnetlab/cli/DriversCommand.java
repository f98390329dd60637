package lnetlab.cli;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import lnetlab.host.Behaviours;
import lnetlab.io.Json;
import lnetlab.io.Table;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.Tunables;
import lnetlab.release.Change;
import lnetlab.release.Fix;
import lnetlab.release.Release;
import lnetlab.rpc.RpcFix;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "drivers", description = "Lists the releases, and each fix with its ticket.")
final class DriversCommand implements Callable<Integer> {
  private static final String LNET = "lnet";

  private record Defaults(
      String driver, String net, int timeoutSeconds, int credits, int peerCredits) {}

  /** Its own timeout and credits are those of the first of its drivers. */
  private record ReleaseRow(
      String release,
      int timeoutSeconds,
      int credits,
      List<String> fixes,
      List<Defaults> drivers) {}

  private record FixRow(
      String fix,
      @Nullable String ticket,
      @Nullable String since,
      @Nullable String firstTag,
      String summary,
      String part) {}

  private record ChangeRow(
      String change, @Nullable String ticket, @Nullable String firstTag, String summary) {}

  private record Listing(List<ReleaseRow> releases, List<FixRow> fixes, List<ChangeRow> changes) {}

  @Spec private CommandSpec spec;

  @Option(names = "--json", description = "Makes standard output one JSON document.")
  private boolean json;

  @Override
  public Integer call() {
    Listing listing =
        new Listing(
            Drivers.releases().stream().map(DriversCommand::rowOf).toList(),
            Behaviours.fixes().stream().map(DriversCommand::rowOf).toList(),
            Behaviours.all().stream()
                .filter(Change.class::isInstance)
                .map(
                    row ->
                        new ChangeRow(
                            row.toString(),
                            row.ticket().orElse(null),
                            row.firstTag().orElse(null),
                            row.summary()))
                .toList());
    Table releases =
        new Table().row("RELEASE", "TIMEOUT", "CREDITS", "FIXES", "DRIVER", "NET", "PEER CREDITS");
    for (ReleaseRow row : listing.releases()) {
      for (Defaults driver : row.drivers()) {
        long fixes =
            listing.fixes().stream()
                .filter(
                    fix ->
                        row.fixes().contains(fix.fix())
                            && List.of(driver.driver(), LNET).contains(fix.part()))
                .count();
        releases.row(
            row.release(),
            driver.timeoutSeconds() + "s",
            driver.credits(),
            fixes,
            driver.driver(),
            driver.net(),
            driver.peerCredits());
      }
    }
    Table fixes = new Table().row("FIX", "TICKET", "FIRST TAG", "MODELLED FROM", "PART", "WITH IT");
    for (FixRow row : listing.fixes()) {
      fixes.row(
          row.fix(),
          Objects.toString(row.ticket(), "-"),
          Objects.toString(row.firstTag(), "-"),
          Objects.toString(row.since(), "candidate"),
          row.part(),
          row.summary());
    }
    Table changes = new Table().row("TICKET", "FIRST TAG", "WHAT ELSE CHANGES");
    for (ChangeRow row : listing.changes()) {
      changes.row(
          Objects.toString(row.ticket(), "-"),
          Objects.toString(row.firstTag(), "-"),
          row.summary());
    }
    spec.commandLine()
        .getOut()
        .print(json ? Json.pretty(listing) : releases + "\n" + fixes + "\n" + changes);
    return Exit.AS_EXPECTED;
  }

  private static ReleaseRow rowOf(Release release) {
    List<Defaults> drivers =
        Drivers.all().stream()
            .filter(driver -> driver.releases().contains(release))
            .map(
                driver -> {
                  Tunables usual = driver.defaults(release);
                  return new Defaults(
                      driver.name(),
                      driver.netType(),
                      usual.timeoutSeconds(),
                      usual.credits(),
                      usual.peerCredits());
                })
            .toList();
    return new ReleaseRow(
        release.toString(),
        drivers.get(0).timeoutSeconds(),
        drivers.get(0).credits(),
        Behaviours.fixes().stream().filter(fix -> fix.isIn(release)).map(Fix::toString).toList(),
        drivers);
  }

  private static FixRow rowOf(Fix fix) {
    return new FixRow(
        fix.toString(),
        fix.ticket().orElse(null),
        Drivers.firstWith(fix).map(Release::toString).orElse(null),
        fix.firstTag().orElse(null),
        fix.summary(),
        Drivers.all().stream()
            .filter(driver -> driver.fixes().contains(fix))
            .map(Driver::name)
            .findFirst()
            .orElse(fix instanceof RpcFix ? "rpc" : LNET));
  }
}
