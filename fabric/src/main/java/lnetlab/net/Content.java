package lnetlab.net;

import lnetlab.core.address.OpId;
import lnetlab.core.state.NotHashed;
import org.jspecify.annotations.Nullable;

/**
 * The data in a buffer or a packet.
 *
 * @param owner the operation whose data this is, or none for a buffer that nobody filled
 * @param bytes the data itself, when the run moves real bytes
 * @param detail what the data means to the layer above LNet
 */
public record Content(
    OpId owner,
    int size,
    @NotHashed("they follow from the owner") byte @Nullable [] bytes,
    @Nullable Body detail) {
  public static Content blank(int size) {
    return new Content(OpId.NONE, size, null, null);
  }
}
