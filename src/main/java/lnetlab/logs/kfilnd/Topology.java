package lnetlab.logs.kfilnd;

import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lnetlab.logs.LogPrefix;
import org.jspecify.annotations.Nullable;

/** Spots, in LNet's trace of each message, the kinds of traffic that the model lacks. */
final class Topology {
  private static final Pattern NID =
      Pattern.compile("(?<![\\w.])[\\w.]{1,64}@([a-z][a-z0-9]{1,15})");

  private Topology() {}

  /** Null for a message that went straight between one interface of each of two nodes. */
  static @Nullable String unmodelledIn(LogPrefix envelope) {
    String text = envelope.text();
    if (!text.startsWith("TRACE:") || !text.contains("@kfi")) {
      return null;
    }
    Set<String> nids = new HashSet<>();
    Set<String> networks = new HashSet<>();
    for (Matcher found = NID.matcher(text); found.find(); ) {
      nids.add(found.group());
      networks.add(found.group(1));
    }
    if (text.endsWith("routed") || (networks.size() > 1 && nids.size() <= 3)) {
      return "routed";
    }
    return nids.size() <= 2 ? null : networks.size() > 1 ? "routed or multi-rail" : "multi-rail";
  }
}
