package lnetlab.lnet;

import java.util.List;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.kernel.Buffer;
import lnetlab.lnd.Envelope;
import lnetlab.lnd.Header;
import org.jspecify.annotations.Nullable;

/** Finds the posted buffer for a PUT or a GET. The oldest that fits wins. */
record Matching(Lnet lnet) {
  @Nullable Buffer bufferFor(Envelope envelope, OpId op) {
    Header header = envelope.header();
    if (PingInfo.isFor(header)
        && header.type() == Header.Type.GET
        && header.size() == PingInfo.MOST_BYTES) {
      return new OwnBuffer.Answer(lnet.pingInfo());
    } else if (PingInfo.isFor(header)
        && header.type() == Header.Type.PUT
        && lnet.features().discovery()) {
      return new OwnBuffer.PushTarget();
    }
    List<MatchEntry> entries = lnet.entries();
    for (int i = 0; i < entries.size(); i++) {
      MatchEntry entry = entries.get(i);
      if (entry.matches(header) && allows(entry.sender(), envelope, op)) {
        if (entry.uses() == 1) {
          entries.remove(i);
        } else if (entry.uses() > 1) {
          entries.set(i, entry.afterOneUse());
        }
        return entry.buffer() != null ? entry.buffer() : lnet.owner().bufferFor(envelope, op);
      }
    }
    return null;
  }

  private boolean allows(@Nullable Nid named, Envelope envelope, OpId op) {
    if (named == null) {
      return true;
    }
    Nid initiator = lnet.peers().primaryOf(envelope.source());
    if (named.equals(initiator)) {
      return true;
    }
    boolean samePeer = lnet.peers().primaryOf(named).equals(initiator);
    boolean accepted = samePeer && lnet.has(LnetFix.MATCH_ANY_PEER_NID, true);
    if (samePeer || lnet.has(LnetFix.MATCH_ANY_PEER_NID)) {
      lnet.note(
          new LnetFact.NidMismatch(
              op, named, initiator, envelope.header().matchBits(), samePeer, accepted));
    }
    return accepted;
  }
}
