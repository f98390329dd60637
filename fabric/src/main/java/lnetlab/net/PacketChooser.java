package lnetlab.net;

import lnetlab.core.state.Constant;
import org.jspecify.annotations.Nullable;

/** Lets a search strike packets that the scenario's own faults leave alone. */
@FunctionalInterface
public interface PacketChooser extends Constant {
  PacketChooser NONE = (packet, stage, free) -> null;

  /** Sees every packet pass. It may strike only one that is free of other faults. */
  @Nullable Strike choose(Packet packet, Stage stage, boolean free);
}
