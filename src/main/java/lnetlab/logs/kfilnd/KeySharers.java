package lnetlab.logs.kfilnd;

import lnetlab.core.address.Nid;
import org.jspecify.annotations.Nullable;

/**
 * The transfers that can be mistaken for each other: those with one MR key, of one endpoint of an
 * initiator, with one target. The initiator's follow each other, since a key has one holder.
 */
record KeySharers(Nid initiator, Nid target, int endpoint, int mrKey) {
  /** Null for a transaction that is not bulk, or whose key the log lacks. */
  static @Nullable KeySharers of(LoggedTn tn) {
    if (tn.peer == null || tn.posted == null || tn.mrKey == Statement.UNKNOWN) {
      return null;
    }
    return tn.initiator
        ? new KeySharers(tn.local, tn.peer, tn.endpoint, tn.mrKey)
        : new KeySharers(tn.peer, tn.local, tn.responseEndpoint, tn.mrKey);
  }
}
