package lnetlab.scenario.plan;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.host.Software;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.GenericDriver;
import lnetlab.lnd.Tunables;
import lnetlab.release.Build;
import lnetlab.release.Fix;
import lnetlab.release.Release;
import lnetlab.scenario.spec.DriverSpec;
import lnetlab.scenario.spec.Terms;
import lnetlab.scenario.yaml.Place;
import org.jspecify.annotations.Nullable;

/** Works out what each node boots into, from the {@code driver} keys that apply to it. */
public final class SoftwarePlanner {
  private record Layer(@Nullable DriverSpec spec, Place place) {}

  private final NodeTable nodes;
  private final Layer common;
  private final Set<String> warnings = new LinkedHashSet<>();

  public SoftwarePlanner(NodeTable nodes, @Nullable DriverSpec common, Place place) {
    this.nodes = nodes;
    this.common = new Layer(common, place);
  }

  /** Says which modelled releases stand in for those that the file names. */
  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** What the top of the file says. */
  public Software common() {
    return read(List.of(common), List.of());
  }

  public Software of(int node) {
    return read(List.of(common, layerOf(node)), nodes.nids(node));
  }

  /** What a node boots into after an upgrade, which has the last word. */
  public Software of(int node, DriverSpec upgrade, Place place) {
    return read(List.of(common, layerOf(node), new Layer(upgrade, place)), nodes.nids(node));
  }

  private Layer layerOf(int node) {
    return new Layer(nodes.spec(node).driver(), nodes.place(node).get("driver"));
  }

  private Software read(List<Layer> layers, List<Nid> nids) {
    Release asked = Release.DEFAULT;
    Place source = common.place();
    for (Layer layer : layers) {
      if (layer.spec() != null && layer.spec().release() != null) {
        asked = layer.spec().release();
        source = layer.place().getOrThis("release");
      }
    }
    Release release = Terms.modelled(asked);
    if (!release.equals(asked) && !nids.isEmpty()) {
      warnings.add(
          asked
              + " is newer than the history that lnetlab knows, so "
              + release
              + " stands in for it");
    }
    for (Nid nid : nids) {
      Driver driver = Drivers.of(nid.net());
      if (driver instanceof GenericDriver) {
        warnings.addAll(driver.assumptions());
      }
      if (!driver.isModelledAt(release)) {
        source.problem(
            driver.name()
                + ", the driver of "
                + nid.net()
                + ", is not modelled at "
                + asked
                + "; use "
                + driver.releases().get(0)
                + " or a later tag");
      }
    }
    Software software = new Software(Build.of(release), Tunables.UNSET, 0);
    for (Layer layer : layers) {
      software = layer.spec() == null ? software : tuned(software, layer.spec(), layer.place());
    }
    return software;
  }

  static int wholeSeconds(long timeout, Place place) {
    if (timeout % Time.SECOND != 0) {
      place.problem("the driver counts it in whole seconds; use 1s or more, with no fraction");
    }
    return (int) (timeout / Time.SECOND);
  }

  private static Software tuned(Software outer, DriverSpec spec, Place place) {
    Build build = outer.build();
    for (Fix fix : spec.with()) {
      build = build.with(fix);
    }
    for (Fix fix : spec.without()) {
      if (spec.with().contains(fix)) {
        place.get("without").problem(fix + " is also under 'with'; keep one");
      }
      build = build.without(fix);
    }
    DriverSpec.Settings settings = spec.settings();
    Tunables tunables = outer.tunables();
    long timeout = requireNonNullElse(settings.timeout(), tunables.timeoutSeconds() * Time.SECOND);
    return new Software(
        build,
        new Tunables(
                wholeSeconds(timeout, place.get("timeout")),
                requireNonNullElse(settings.credits(), tunables.credits()),
                requireNonNullElse(settings.peerCredits(), tunables.peerCredits()),
                requireNonNullElse(settings.sessionKeyBits(), tunables.sessionKeyBits()),
                requireNonNullElse(settings.mrKeyBits(), tunables.mrKeyBits()),
                tunables.tries())
            .withRetryCount(settings.retryCount()),
        requireNonNullElse(settings.responseTimeout(), outer.responseTimeout()));
  }
}
