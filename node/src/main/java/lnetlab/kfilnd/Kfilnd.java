package lnetlab.kfilnd;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import lnetlab.lnd.Driver;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.Lnd;
import lnetlab.lnd.OpEvent;
import lnetlab.lnd.Ports;
import lnetlab.lnd.Tag;
import lnetlab.lnd.Tunables;
import lnetlab.release.Build;
import lnetlab.release.Change;
import lnetlab.release.Release;

/**
 * The driver of HPE's Slingshot, as it plugs in. {@link KfilndInterface} is where its logic starts.
 */
public final class Kfilnd implements Driver {
  /** The largest payload of an IMMEDIATE message. */
  public static final int MAX_IMMEDIATE = 3_996;

  /** Where the endpoint lies in a fabric address, as logs print it. */
  public static final int ENDPOINT_SHIFT = 56;

  public static final List<Release> RELEASES =
      List.of(
          Release.V2_15_57, Release.V2_15_60, Release.V2_15_61, Release.V2_16_0, Release.V2_17_0);

  @Override
  public String name() {
    return "kfilnd";
  }

  @Override
  public String timeoutParameter() {
    return "kfi_timeout";
  }

  @Override
  public String netType() {
    return "kfi";
  }

  @Override
  public Lnd create(InterfacePlan plan, Ports ports) {
    return new KfilndInterface(new Setup(plan, plan.build().fixesOf(KfilndFix.class)), ports);
  }

  @Override
  public List<Release> releases() {
    return RELEASES;
  }

  @Override
  public Tunables defaults(Release release) {
    return new Tunables(
        Change.OWN_DRIVER_TIMEOUTS.isIn(release) ? 125 : 49,
        Change.MORE_KFI_CREDITS.isIn(release) ? 512 : 256,
        16,
        Tag.KEY_BITS,
        Tag.KEY_BITS,
        0);
  }

  @Override
  public List<KfilndPacket> packets() {
    return List.of(KfilndPacket.values());
  }

  @Override
  public boolean isBulk(int size) {
    return size > MAX_IMMEDIATE;
  }

  @Override
  public Optional<BulkPackets> bulkPackets(boolean get, boolean matched) {
    KfilndPacket data = get ? KfilndPacket.WRITE : KfilndPacket.READ;
    return Optional.of(
        new BulkPackets(
            get ? KfilndPacket.GET_REQUEST : KfilndPacket.PUT_REQUEST,
            matched ? data : KfilndPacket.TAGGED_SEND,
            OpEvent.POSTED));
  }

  @Override
  public List<KfilndFix> fixes() {
    return List.of(KfilndFix.values());
  }

  @Override
  public List<KfilndPreemptPoint> preemptPoints() {
    return List.of(KfilndPreemptPoint.values());
  }

  @Override
  public List<KfilndFailPoint> failPoints() {
    return List.of(KfilndFailPoint.values());
  }

  @Override
  public List<String> transitions(Build build) {
    Set<KfilndFix> fixes = build.fixesOf(KfilndFix.class);
    return Stream.of(TnState.values())
        .flatMap(
            state ->
                Stream.of(TnEvent.values())
                    .filter(event -> StateTable.allows(fixes, state, event))
                    .map(event -> state + " " + event))
        .toList();
  }

  @Override
  public boolean reportsLinkState() {
    return false;
  }

  @Override
  public List<String> assumptions() {
    return List.of(
        "The NIC matches a tagged receive by source, endpoint and tag, with no help from the host, and checks neither direction nor length.",
        "A cancel takes time, and a packet that matches before it takes effect wins.",
        "A write outlives the transaction and the host that posted it.");
  }

  @Override
  public List<String> beyondSearch(Tunables tunables) {
    int sessionBits = tunables.sessionKeyBits();
    int mrBits = tunables.mrKeyBits();
    return List.of(
        String.format(
            Locale.ROOT,
            "Key widths: a wrap that takes more operations than these. kfilnd has %,d session keys (session_key_bits: %d) and %,d MR %s (mr_key_bits: %d).%s",
            1 << sessionBits,
            sessionBits,
            Setup.lastMrKey(mrBits),
            mrBits <= 1 ? "key" : "keys",
            mrBits,
            Math.max(sessionBits, mrBits) > 2
                ? " To reach one, add --set driver.session_key_bits=1 or --set driver.mr_key_bits=2."
                : ""));
  }
}
