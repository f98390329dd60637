package lnetlab.net;

import java.util.List;
import lnetlab.core.state.Constant;

/** The settings of every link: the usual ones, and exceptions, of which the last to apply wins. */
public record Links(Link usual, List<Special> specials) implements Constant {
  /** Settings for the links from some nodes to others. */
  public record Special(NodeSet from, NodeSet to, Link link) {}

  public Link between(int from, int to) {
    for (int i = specials.size() - 1; i >= 0; i--) {
      Special special = specials.get(i);
      if (special.from().contains(from) && special.to().contains(to)) {
        return special.link();
      }
    }
    return usual;
  }

  /** The lookahead: nothing crosses nodes faster. */
  public long leastLatency() {
    return specials.stream()
        .mapToLong(special -> special.link().latency())
        .reduce(usual.latency(), Math::min);
  }

  /** The longest that a packet with no data takes on any link. */
  public long longestPassage() {
    return specials.stream()
        .map(Special::link)
        .mapToLong(link -> link.latency() + link.jitter())
        .reduce(usual.latency() + usual.jitter(), Math::max);
  }
}
