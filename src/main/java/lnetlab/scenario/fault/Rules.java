package lnetlab.scenario.fault;

import java.util.Optional;

/** What holds for a kind of fault as a whole. */
public interface Rules {
  Class<? extends Fault> type();

  Edges edges();

  /** Whether a peer can fall silent under it, which a driver finds out only by keepalives. */
  boolean silences();

  /** What a finding with such a fault takes for granted, in a whole sentence. */
  String assumption();

  /** A fault of this kind for chaos, or none if it cannot strike there. */
  Optional<Fault> draw(ChaosTarget aim);

  /** Where a search may add one. */
  Searching search(Scope scope);
}
