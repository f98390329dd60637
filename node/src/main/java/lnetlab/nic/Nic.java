package lnetlab.nic;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import lnetlab.hash.NotHashed;
import lnetlab.hash.PointInTime;
import lnetlab.hash.Shared;
import lnetlab.history.FaultFired;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.BufferOwner;
import lnetlab.kernel.HostFault;
import lnetlab.kernel.Kernel;
import lnetlab.link.Delivery;
import lnetlab.link.Link;
import lnetlab.link.Links;
import lnetlab.link.Transit;
import lnetlab.packet.Content;
import lnetlab.packet.Errno;
import lnetlab.packet.Packet;
import lnetlab.packet.PacketKind;
import lnetlab.time.Action;
import lnetlab.time.Hold;
import org.jspecify.annotations.Nullable;

/** One node's NIC. It goes on working while the host is paused. */
public final class Nic implements Shared {

  /** A cancel takes effect. */
  public record Cancel(int context) implements Action {}

  private record Read(int context, Buffer sink) {}

  private final Kernel kernel;
  private final BufferOwner memory;
  private final Links links;

  @NotHashed("it never changes")
  private final long cancelDelay;

  @NotHashed("it follows from the boot")
  private final int bufferSize;

  // Responses come roughly in the order of their posts, so a scan ends near the front.
  private final List<TaggedReceive> receives;
  private final List<Read> reads;
  private final ReceiveBuffers[] buffers;

  @PointInTime(expires = true)
  private long busyUntil;

  public Nic(
      Kernel kernel,
      BufferOwner memory,
      Links links,
      long cancelDelay,
      int endpoints,
      int bufferSize) {
    this.bufferSize = bufferSize;
    this.kernel = kernel;
    this.memory = memory;
    this.links = links;
    this.cancelDelay = cancelDelay;
    receives = new ArrayList<>();
    reads = new ArrayList<>();
    buffers = new ReceiveBuffers[endpoints];
    Arrays.setAll(buffers, unused -> new ReceiveBuffers());
  }

  public void post(Packet packet) {
    kernel.note(
        new NicFact.PacketPosted(
            packet.context(),
            packet.kind(),
            packet.to(),
            packet.tag(),
            packet.size(),
            packet.status(),
            packet.op()));
    kernel.toPort(packet.to(), departure(packet.to(), packet.bytesOut()), new Transit.Send(packet));
  }

  public void postRead(Packet packet, Buffer sink) {
    reads.add(new Read(packet.context(), sink));
    post(packet);
  }

  public void postReceive(TaggedReceive receive) {
    receives.add(receive);
    kernel.note(
        new NicFact.ReceivePosted(
            receive.context(),
            receive.from(),
            receive.endpoint(),
            receive.tag(),
            receive.buffer().op()));
  }

  /** Starts to cancel the receive, if it is still posted. A packet can yet beat the cancel. */
  public void cancel(int context) {
    kernel.note(new NicFact.CancelRequested(context));
    for (int i = 0; i < receives.size(); i++) {
      if (receives.get(i).context() == context) {
        receives.set(i, receives.get(i).cancelledAt(kernel.now() + cancelDelay));
        kernel.after(cancelDelay, Hold.NONE, new Cancel(context));
        return;
      }
    }
  }

  public int bufferSize() {
    return bufferSize;
  }

  public void postBuffer(int endpoint, int buffer) {
    buffers[endpoint].post(buffer);
  }

  private void raise(Completion.Kind kind, int context, int status) {
    kernel.queueWork(Hold.NONE, new Completion.Done(kind, context, status, false));
  }

  /**
   * If a packet beat the cancel, a new receive may have the same context, but not the same mark.
   */
  public void onCancel(Cancel cancel) {
    for (int i = 0; i < receives.size(); i++) {
      if (receives.get(i).context() == cancel.context()
          && receives.get(i).cancelAt() == kernel.now()) {
        withdraw(receives.remove(i), Errno.ECANCELED.status());
        return;
      }
    }
  }

  public void failReceives(HostFault.ReceiveError fault) {
    for (TaggedReceive receive : List.copyOf(receives)) {
      if (fault.op().selects(receive.buffer().op())) {
        receives.remove(receive);
        kernel.note(new FaultFired(fault.number(), receive.buffer().op()));
        withdraw(receive, fault.status());
      }
    }
  }

  private void withdraw(TaggedReceive receive, int status) {
    kernel.note(
        new NicFact.ReceiveWithdrawn(
            receive.context(), receive.tag(), status, receive.buffer().op()));
    if (status == Errno.ECANCELED.status()) {
      raise(Completion.Kind.RECEIVE_CANCELLED, receive.context(), 0);
    } else {
      raise(Completion.Kind.RECEIVE_FAILED, receive.context(), status);
    }
  }

  public void onArrival(Delivery.Arrival arrival) {
    Packet packet = arrival.packet();
    if (packet.kind().isTagged()) {
      match(arrival);
      return;
    }
    ReceiveBuffers.Share share = buffers[packet.endpoint()].take(packet.size(), bufferSize);
    if (share == null) {
      refuse(arrival, false);
    } else {
      kernel.note(
          new NicFact.PacketArrived(packet.kind(), packet.from(), packet.posted(), packet.op()));
      kernel.queueWork(arrival.completion(), new Completion.Received(packet, share));
      acknowledge(packet, null);
    }
  }

  private void match(Delivery.Arrival arrival) {
    for (int i = 0; i < receives.size(); i++) {
      if (receives.get(i).matches(arrival.packet())) {
        serve(receives.remove(i), arrival);
        return;
      }
    }
    refuse(arrival, true);
  }

  private void serve(TaggedReceive receive, Delivery.Arrival arrival) {
    Packet packet = arrival.packet();
    Buffer buffer = receive.buffer();
    kernel.note(
        new NicFact.ReceiveMatched(
            receive.context(),
            packet.kind(),
            packet.from(),
            packet.tag(),
            packet.posted(),
            packet.status(),
            buffer.op(),
            packet.op()));
    if (packet.data() != null) {
      memory.write(buffer, packet.data());
    }
    kernel.queueWork(
        arrival.completion(),
        new Completion.Done(
            Completion.Kind.TAGGED_RECEIVE, receive.context(), packet.status(), false));
    acknowledge(packet, packet.kind() == PacketKind.READ ? memory.read(buffer) : null);
  }

  public void refuse(Delivery.Arrival arrival, boolean unmatched) {
    kernel.toPort(kernel.node(), kernel.now(), new Transit.Refusal(arrival, unmatched));
  }

  private void acknowledge(Packet packet, @Nullable Content data) {
    long departure = departure(packet.from(), data == null ? 0 : data.size());
    kernel.toPort(packet.from(), departure, new Transit.Ack(packet.withoutData(), data));
  }

  public void onReceipt(Delivery.Receipt receipt) {
    if (receipt.boot() != kernel.boot()) {
      return;
    }
    if (receipt.kind() == PacketKind.READ) {
      finishRead(receipt);
    }
    Completion.Kind kind =
        receipt.kind().isTagged() ? Completion.Kind.TAGGED_SEND : Completion.Kind.SEND;
    kernel.queueWork(
        receipt.completion(),
        new Completion.Done(kind, receipt.context(), receipt.status(), false));
  }

  private void finishRead(Delivery.Receipt receipt) {
    int index = 0;
    while (reads.get(index).context() != receipt.context()) {
      index++;
    }
    Buffer sink = reads.remove(index).sink();
    if (receipt.data() != null) {
      memory.write(sink, receipt.data());
    }
  }

  /** When bytes that are posted now start to leave, behind those already queued. */
  private long departure(int to, int bytes) {
    Link link = links.between(kernel.node(), to);
    if (link.bandwidth() == 0 || bytes == 0) {
      return kernel.now();
    }
    long start = Math.max(kernel.now(), busyUntil);
    busyUntil = start + link.transmission(bytes);
    return start;
  }

  public int postedReceives() {
    return receives.size();
  }
}
