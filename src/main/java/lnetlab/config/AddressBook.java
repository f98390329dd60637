package lnetlab.config;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;

/** Knows every address that is in use, and makes up others. */
final class AddressBook {
  /** 198.18.0.0 is set aside for tests, so nobody takes one of these for a host of theirs. */
  private static final long FOR_TESTS = 198L << 24 | 18 << 16;

  private final Set<Long> taken = new HashSet<>();
  private final Map<Net, Long> last = new HashMap<>();

  void take(long address) {
    taken.add(address);
  }

  boolean isFree(long address) {
    return !taken.contains(address);
  }

  Nid makeUp(Net net) {
    boolean numbered = Nid.isNumbered(net);
    long address = last.getOrDefault(net, numbered ? 0 : FOR_TESTS + 256L * (last.size() + 1));
    do {
      address++;
    } while ((!numbered && (address & 255) % 255 == 0) || !taken.add(address));
    last.put(net, address);
    return new Nid(net, address);
  }
}
