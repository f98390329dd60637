package lnetlab.scenario;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.host.Fixes;
import lnetlab.host.Software;
import lnetlab.io.Field;
import lnetlab.io.Names;
import lnetlab.lnd.Build;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.Fix;
import lnetlab.lnd.Release;
import lnetlab.lnd.Tunables;

/** Reads {@code driver}: the release that a node boots into, its fixes and its settings. */
public final class SoftwareReader {
  private static final int MAX_CREDITS = 32_768;

  private final NodeTable nodes;
  private final Field common;
  private final Set<String> warnings = new LinkedHashSet<>();

  SoftwareReader(NodeTable nodes, Field common) {
    this.nodes = nodes;
    this.common = common;
  }

  /** Says which modelled releases stand in for those that the file names. */
  List<String> warnings() {
    return List.copyOf(warnings);
  }

  /**
   * A modelled release, or one for which a modelled one stands in. {@code 2.16} is {@code 2.16.0}.
   */
  public static Release parseRelease(String text) {
    String tag = text.strip().matches("\\d+\\.\\d+") ? text.strip() + ".0" : text.strip();
    return tag.matches("\\d{1,4}\\.\\d{1,4}\\.\\d{1,4}")
            && Drivers.releases().contains(modelled(Release.of(tag)))
        ? Release.of(tag)
        : Names.parse(Drivers.releases(), "release", tag);
  }

  /** The release that runs when this one is asked for. */
  public static Release modelled(Release asked) {
    return Stream.of(Release.V2_15_8, Release.V2_16_0)
        .filter(asked::sharesBranchWith)
        .findFirst()
        .orElse(asked);
  }

  public static Fix parseFix(String text) {
    return Names.parse(Fixes.all(), "fix", text);
  }

  /** What the top of the file says. */
  Software common() {
    return read(List.of(common), List.of());
  }

  Software of(int node) {
    return read(List.of(common, nodes.field(node).get("driver")), nodes.nids(node));
  }

  /** What a node boots into after an upgrade, which has the last word. */
  Software of(int node, Field upgrade) {
    return read(List.of(common, nodes.field(node).get("driver"), upgrade), nodes.nids(node));
  }

  private Software read(List<Field> layers, List<Nid> nids) {
    Release asked = Release.DEFAULT;
    Field source = common;
    for (Field layer : layers) {
      Field field = layer.isMapping() ? layer.get("release") : layer;
      asked = field.parse(SoftwareReader::parseRelease).orElse(asked);
      source = field.or(source);
    }
    Release release = modelled(asked);
    if (!release.equals(asked)) {
      warnings.add(asked + " is not modelled, so " + release + " stands in for it");
    }
    for (Nid nid : nids) {
      Driver driver = Drivers.of(nid.net());
      if (!driver.releases().contains(release)) {
        source.problem(
            driver.name()
                + ", the driver of "
                + nid.net()
                + ", is not modelled at "
                + asked
                + "; use one of "
                + driver.releases().stream()
                    .map(Release::toString)
                    .collect(Collectors.joining(", ")));
      }
    }
    Software software = new Software(Build.of(release), Tunables.UNSET, 150 * Time.SECOND);
    for (Field layer : layers) {
      software = layer.isMapping() ? tuned(software, layer) : software;
    }
    return software;
  }

  private static Software tuned(Software outer, Field field) {
    field.allowing(
        "release", "with", "without", "timeout", "credits", "peer_credits", "response_timeout");
    Build build = outer.build();
    List<Fix> added = fixes(field.get("with"));
    for (Fix fix : added) {
      build = build.with(fix);
    }
    for (Fix fix : fixes(field.get("without"))) {
      if (added.contains(fix)) {
        field.get("without").problem(fix + " is also under 'with'; keep one");
      }
      build = build.without(fix);
    }
    Tunables tunables = outer.tunables();
    long timeout = field.get("timeout").positiveDuration(tunables.timeoutSeconds() * Time.SECOND);
    if (timeout % Time.SECOND != 0) {
      field
          .get("timeout")
          .problem("the driver counts it in whole seconds; use 1s or more, with no fraction");
    }
    return new Software(
        build,
        new Tunables(
            (int) (timeout / Time.SECOND),
            field.get("credits").whole(1, MAX_CREDITS, tunables.credits()),
            field.get("peer_credits").whole(1, MAX_CREDITS, tunables.peerCredits())),
        field.get("response_timeout").positiveDuration(outer.responseTimeout()));
  }

  private static List<Fix> fixes(Field field) {
    return field.items().stream()
        .flatMap(item -> item.parse(SoftwareReader::parseFix).stream())
        .toList();
  }
}
