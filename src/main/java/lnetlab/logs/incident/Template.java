package lnetlab.logs.incident;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lnetlab.logs.LogPrefix;
import org.jspecify.annotations.Nullable;

/**
 * A fragment of a message, such as {@code route to {net} through {nid} has gone}. It is compared
 * with all spaces left out, since wrapping adds some and loses others.
 *
 * <ul>
 *   <li>{@code {nid}} is the NID at fault, {@code {nids}} a list of them, and {@code {host}} the
 *       address of one
 *   <li>{@code {own}} is a NID of the node that logs
 *   <li>{@code {far}} is a NID behind a router, and {@code {net}} its net
 *   <li>{@code {n}} is a number, and {@code *} is any text
 * </ul>
 */
final class Template {
  /** What a message names. */
  record Match(List<String> blamed, @Nullable String own, @Nullable String farNet) {}

  /** No fragment lies further into its message. */
  private static final int LONGEST_TEXT = 1_000;

  /** People blank out parts of an address with an x. */
  private static final String IPV4 = "(?<![\\d.])(?:[\\dxX]{1,3}\\.){3}[\\dxX]{1,3}";

  private static final String IPV6 = "\\p{XDigit}{1,4}(?::\\p{XDigit}{0,4}){2,7}";
  private static final String NET = "(?:" + LogPrefix.NET_TYPES + ")\\d{0,5}";
  private static final String NID =
      "(?:(?:%s|(?<![\\d.])\\d{1,10})(?:@|at)%s|%s@(?:tcp|o2ib)\\d{0,5}|(?<![\\d.])0@lo)"
          .formatted(IPV4, NET, IPV6);

  /** The process id that Lustre prints before some NIDs. */
  private static final String PID = "(?:U?\\d{1,10}-)?";

  private static final Pattern ANY_NID = Pattern.compile(NID);
  private static final Pattern HOLE = Pattern.compile("\\{\\w+\\}|\\*");

  private final String compact;
  private final String longestLiteral;
  private final Pattern pattern;

  Template(String fragment) {
    compact = compact(fragment);
    longestLiteral =
        Stream.of(HOLE.split(compact)).max(Comparator.comparingInt(String::length)).orElseThrow();
    StringBuilder regex = new StringBuilder();
    int done = 0;
    for (MatchResult hole : HOLE.matcher(compact).results().toList()) {
      regex.append(Pattern.quote(compact.substring(done, hole.start()))).append(fill(hole.group()));
      done = hole.end();
    }
    pattern = Pattern.compile(regex + Pattern.quote(compact.substring(done)));
  }

  private static String fill(String hole) {
    return switch (hole) {
      case "{nid}" -> PID + "(?<nid>" + NID + ")";
      case "{nids}" -> "(?<nids>.*)";
      case "{host}" -> "(?<host>" + IPV4 + ")";
      case "{own}" -> "(?<own>" + NID + ")";
      case "{far}" -> PID + "(?<far>" + NID + ")";
      case "{net}" -> "(?<net>" + NET + ")";
      case "{n}" -> "-?\\d{1,20}";
      case "*" -> ".{0,300}?";
      default -> throw new IllegalArgumentException("a template has no " + hole);
    };
  }

  static String compact(String text) {
    return text.substring(0, Math.min(text.length(), LONGEST_TEXT)).replace(" ", "");
  }

  static List<String> nidsIn(String text) {
    return ANY_NID.matcher(text).results().map(found -> found.group().replace("at", "@")).toList();
  }

  static String netOf(String nid) {
    return nid.substring(nid.indexOf('@') + 1);
  }

  @Nullable Match match(String compactText) {
    if (!compactText.contains(longestLiteral)) {
      return null;
    }
    Matcher found = pattern.matcher(compactText);
    if (!found.find()) {
      return null;
    }
    List<String> blamed = new ArrayList<>();
    for (String name : List.of("nid", "nids", "host")) {
      String value = group(found, name);
      if (value != null) {
        blamed.addAll(name.equals("nids") ? nidsIn(value) : List.of(value));
      }
    }
    String far = group(found, "far");
    return new Match(blamed, group(found, "own"), far == null ? group(found, "net") : netOf(far));
  }

  private @Nullable String group(Matcher found, String name) {
    return compact.contains("{" + name + "}") ? found.group(name).replace("at", "@") : null;
  }
}
