package lnetlab.link;

import lnetlab.packet.Packet;
import org.jspecify.annotations.Nullable;

/** Lets a search strike packets that the scenario's own faults leave alone. */
@FunctionalInterface
public interface PacketChooser {
  PacketChooser NONE = (packet, stage) -> null;

  @Nullable Mishap choose(Packet packet, Stage stage);
}
