package lnetlab.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import lnetlab.core.address.Nid;
import lnetlab.io.BadInput;
import lnetlab.io.Names;
import lnetlab.io.OutFolder;
import lnetlab.io.Units;
import lnetlab.logs.diagnosis.Diagnosis;
import lnetlab.logs.diagnosis.DiagnosisJson;
import lnetlab.logs.diagnosis.DiagnosisReport;
import lnetlab.logs.diagnosis.DiagnosisText;
import lnetlab.logs.diagnosis.DriverAnalysis;
import lnetlab.logs.diagnosis.KnownSite;
import lnetlab.logs.diagnosis.Logs;
import lnetlab.logs.diagnosis.Reproduction;
import lnetlab.release.Release;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "diagnose",
    description =
        "Reads Lustre logs, tells what went wrong, and writes a scenario that replays it.")
final class DiagnoseCommand implements Callable<Integer> {
  private static final String STANDARD_INPUT = "-";

  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "LOG",
      arity = "1..*",
      description =
          "Output of 'lctl dk', dmesg, syslog or journalctl, plain or gzip; - for standard input.")
  private List<Path> files;

  @Option(
      names = "--skew",
      paramLabel = "NID=DURATION",
      description = "That node's clock is ahead by this much; negative if it is behind.")
  private List<String> skews = new ArrayList<>();

  @Option(
      names = "--driver",
      paramLabel = "RELEASE",
      description = "The release that wrote the logs. Default: told from their lines.")
  private @Nullable Release release;

  @Option(
      names = "--site",
      paramLabel = "SCENARIO",
      description = "The site that the logs come from, for its names, routes and switches.")
  private @Nullable Path site;

  @Mixin private OutputOptions output;

  @Override
  public Integer call() {
    KnownSite known = site == null ? null : new KnownSite(Scenario.load(site));
    try (Logs logs = new Logs(new DriverAnalysis.Options(parseSkews(), release))) {
      for (Path file : files.stream().distinct().toList()) {
        if (file.toString().equals(STANDARD_INPUT)) {
          logs.read("standard input", System.in);
        } else {
          logs.read(file);
        }
      }
      logs.requireLustre();
      try (OutFolder folder =
          output.claim(
              "diagnosis", Stream.concat(files.stream(), Stream.ofNullable(site)).toList())) {
        return conclude(logs.diagnose(known).withIncidentReplay(release), folder);
      }
    }
  }

  private int conclude(Diagnosis diagnosis, OutFolder folder) {
    Reproduction replay = diagnosis.replay();
    Path scenario = folder.path().resolve("scenario.yaml");
    if (replay != null) {
      folder.write("scenario.yaml", replay.scenario().toYaml());
    }
    String json = DiagnosisJson.of(diagnosis, scenario);
    String title =
        files.get(0).getFileName()
            + (files.size() > 1 ? " and " + Names.count(files.size() - 1, "other log") : "");
    folder.write("report.html", DiagnosisReport.of(title, diagnosis).html());
    folder.write("diagnosis.json", json);
    folder.commit();
    spec.commandLine().getOut().print(output.json() ? json : DiagnosisText.of(diagnosis, scenario));
    spec.commandLine().getOut().flush();
    spec.commandLine().getErr().println("Results are in " + folder.path());
    return Exit.expected(diagnosis.findings().isEmpty());
  }

  private Map<Nid, Long> parseSkews() {
    Map<Nid, Long> parsed = new LinkedHashMap<>();
    for (String skew : skews) {
      try {
        int equals = skew.indexOf('=');
        if (equals < 0) {
          throw new IllegalArgumentException("write it like 17@kfi=1.5s or 17@kfi=-20ms");
        }
        String amount = skew.substring(equals + 1).strip();
        long size = Units.duration(amount.replaceFirst("^[+-]", ""));
        if (parsed.put(Nid.parse(skew.substring(0, equals)), amount.startsWith("-") ? -size : size)
            != null) {
          throw new IllegalArgumentException("that node already has one; keep one");
        }
      } catch (IllegalArgumentException bad) {
        throw new BadInput("--skew " + Names.quote(skew) + ": " + bad.getMessage());
      }
    }
    return parsed;
  }
}
