package lnetlab.lnd;

import lnetlab.core.address.Nid;
import lnetlab.net.Packet;

/** What a NIC tells the host of one channel. These reach the driver in order. */
public sealed interface ChannelEvent extends Completion {
  long channel();

  Nid peer();

  /** The next packet of a lane has come. */
  record Delivered(long channel, Nid peer, int lane, Packet packet) implements ChannelEvent {}

  /** The other NIC has this packet and all before it. A greeting has only its answer. */
  record Acknowledged(long channel, Nid peer, int lane, Packet packet) implements ChannelEvent {}

  /** The other NIC has acknowledged a probe. */
  record Probed(long channel, Nid peer) implements ChannelEvent {}

  /** The channel is gone, because it was refused or reset, or the NIC gave up. */
  record Broken(long channel, Nid peer, int status) implements ChannelEvent {}
}
