package lnetlab.lnd;

import lnetlab.kernel.Buffer;
import lnetlab.net.Packet;
import org.jspecify.annotations.Nullable;

/** What a driver asks of its interface's NIC. */
public sealed interface NicCommand extends NodeEvent.OneWay
    permits NicCommand.Post,
        NicCommand.Cancel,
        NicCommand.ProvideBuffers,
        NicCommand.RepostBuffer,
        ChannelCommand {
  /** Posts a packet. A write takes its data from the buffer, and a read puts it there. */
  record Post(Packet packet, @Nullable Buffer buffer) implements NicCommand {}

  /** Starts to cancel a tagged receive, if it is still posted. A packet can yet beat the cancel. */
  record Cancel(int context) implements NicCommand {}

  /** Gives an endpoint its receive buffers. Without any, it takes every packet. */
  record ProvideBuffers(int endpoint, int size) implements NicCommand {}

  /** Posts one of those again, once it is empty. */
  record RepostBuffer(int endpoint, int buffer) implements NicCommand {}
}
