package lnetlab.logs.diagnosis;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import lnetlab.io.BadInput;
import lnetlab.io.Names;
import lnetlab.logs.LogMessage;
import lnetlab.logs.MessageReader;
import lnetlab.logs.incident.Incidents;
import lnetlab.logs.incident.Sightings;
import lnetlab.release.Release;
import org.jspecify.annotations.Nullable;

/**
 * Takes any number of logs, passes each message to all who study it, and gathers what they find.
 */
public final class Logs implements AutoCloseable {
  private final List<DriverAnalysis> analyses;

  private final Sightings sightings = new Sightings(DriverDiagnostics.allSymptoms());
  private final LoggedRelease release = new LoggedRelease();
  private final Halts halts = new Halts();
  private final BlindSpots coverage = new BlindSpots();
  private final List<String> warnings = new ArrayList<>();
  private long lines;
  private long used;
  private long fromLustre;

  public Logs(DriverAnalysis.Options options) {

    analyses =
        DriverDiagnostics.REGISTERED.stream()
            .flatMap(driver -> driver.analysis(options).stream())
            .toList();
  }

  public void read(Path file) {
    String name = Names.printable(file.toString());
    try (InputStream in = Files.newInputStream(file)) {
      read(name, in);
    } catch (IOException failure) {
      throw BadInput.unreadable(name, failure);
    }
  }

  /** Throws {@link BadInput} for what is not a text log. */
  public void read(String file, InputStream in) {
    long linesBefore = lines;
    long lustreBefore = fromLustre;
    try {
      MessageReader reader = new MessageReader(file, in);
      for (LogMessage message = reader.next(); message != null; message = reader.next()) {
        take(message, reader.pieces());
      }
    } catch (EOFException cutShort) {
      if (fromLustre == lustreBefore) {
        throw new BadInput(
            file + ": the gzip data is cut short before any Lustre line; copy it again");
      }
      warnings.add(file + ": the gzip data is cut short, so only its beginning was read");
    } catch (IOException failure) {
      throw BadInput.unreadable(file, failure);
    }
    if (fromLustre == lustreBefore) {
      warnings.add(
          file + ": no Lustre lines among its " + Names.count(lines - linesBefore, "line"));
    }
  }

  private void take(LogMessage message, int pieces) {
    coverage.take(message);
    release.take(message);
    boolean known = halts.take(message) || sightings.take(message);
    if (message.level() != LogMessage.Level.FOREIGN) {
      for (DriverAnalysis analysis : analyses) {
        known |= analysis.take(message);
      }
    }
    lines += pieces;
    used += known ? pieces : 0;
    fromLustre += known || message.level() != LogMessage.Level.FOREIGN ? 1 : 0;
  }

  /** Throws {@link BadInput} if no file had anything from Lustre. */
  public void requireLustre() {
    if (fromLustre == 0) {
      throw new BadInput(
          String.join("\n", warnings)
              + ". Give the output of dmesg, journalctl -k or 'lctl dk', which says most after"
              + " 'lctl set_param debug=+net'. It must be a text log: "
              + MessageReader.DUMP_ADVICE
              + ".");
    }
  }

  public Diagnosis diagnose() {
    return diagnose(null);
  }

  public Diagnosis diagnose(@Nullable KnownSite site) {
    requireLustre();
    List<DriverAnalysis.Conclusion> ofDrivers =
        analyses.stream().map(DriverAnalysis::conclude).toList();
    Incidents incidents =
        site == null
            ? sightings.incidents(Map.of(), Set.of())
            : sightings.incidents(site.owners(sightings.nodes()), site.routers());
    Map<String, Release> releases = new TreeMap<>();
    Map<String, Long> skews = new TreeMap<>();
    for (DriverAnalysis.Conclusion each : ofDrivers) {
      releases.putAll(each.releases());
      skews.putAll(each.skews());
    }
    List<String> blindSpots = gather(ofDrivers, DriverAnalysis.Conclusion::blindSpots);
    return new Diagnosis(
        halts.mergedWith(gather(ofDrivers, DriverAnalysis.Conclusion::findings)).stream()
            .sorted(Comparator.comparingLong(LogFinding::time))
            .toList(),
        gather(ofDrivers, DriverAnalysis.Conclusion::hazards),
        incidents,
        gather(ofDrivers, DriverAnalysis.Conclusion::peers),
        releases,
        skews,
        new Diagnosis.Counts(
            lines,
            lines - used,
            ofDrivers.stream().mapToLong(DriverAnalysis.Conclusion::transactions).sum(),
            sightings.unknown()),
        Stream.of(
                warnings,
                incidents.asides(),
                release.warnings().toList(),
                limitsReached(incidents),
                gather(ofDrivers, DriverAnalysis.Conclusion::warnings))
            .flatMap(List::stream)
            .toList(),
        Stream.concat(
                coverage.blindSpots(incidents, releases.keySet()).stream(), blindSpots.stream())
            .toList(),
        ofDrivers.stream()
            .map(DriverAnalysis.Conclusion::replay)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null),
        ofDrivers.stream()
            .map(DriverAnalysis.Conclusion::picture)
            .filter(picture -> !picture.timeline().transactions().isEmpty())
            .findFirst()
            .orElse(null),
        release.nearest(),
        site);
  }

  private List<String> limitsReached(Incidents incidents) {
    List<String> reached = new ArrayList<>();
    if (halts.overflowed()) {
      reached.add("there are more LBUGs than the " + Halts.MOST_HALTS + " that are listed");
    }
    if (incidents.unlisted() > 0) {
      reached.add("the list leaves out the last " + Names.count(incidents.unlisted(), "incident"));
    }
    if (sightings.overflowed()) {
      reached.add(
          "there were too many nodes and NIDs to keep apart, so the later ones were counted without their names");
    }
    return reached;
  }

  private static <T> List<T> gather(
      List<DriverAnalysis.Conclusion> conclusions,
      Function<DriverAnalysis.Conclusion, List<T>> part) {
    return conclusions.stream().flatMap(each -> part.apply(each).stream()).toList();
  }

  @Override
  public void close() {
    analyses.forEach(DriverAnalysis::close);
  }
}
