package lnetlab.check;

import java.util.HexFormat;
import java.util.stream.LongStream;
import lnetlab.core.history.Fact;
import lnetlab.core.history.History;
import lnetlab.core.state.Draw;
import lnetlab.core.state.Hasher;
import lnetlab.lnd.FactClass;

/**
 * A hash of a history without its details: a chain over each node's facts, and then one over the
 * nodes.
 */
public final class Digest implements History {
  private final long[] chains;
  private final Hasher hasher = new Hasher();

  public Digest(int nodes) {
    chains = new long[nodes + 1];
  }

  @Override
  public boolean wantsDetail() {
    return false;
  }

  @Override
  public void add(long time, int node, Fact fact) {
    add(time, node, fact, FactClass.of(fact));
  }

  /** For a caller that has looked the class up already. */
  public void add(long time, int node, Fact fact, FactClass type) {
    if (type.detail()) {
      return;
    }
    type.hash().add(hasher.resume(chains[node + 1]).add(time), fact);
    chains[node + 1] = hasher.value();
  }

  public String value() {
    Hasher all = new Hasher();
    LongStream.of(chains).forEach(all::add);
    return HexFormat.of().toHexDigits(Draw.mix(all.value()));
  }
}
