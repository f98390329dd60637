package lnetlab.lnd;

import java.util.stream.IntStream;
import lnetlab.core.address.Errno;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.time.Time;
import lnetlab.kernel.Health;
import lnetlab.kernel.Slots;
import lnetlab.net.Body;
import lnetlab.net.Packet;
import org.jspecify.annotations.Nullable;

/**
 * The {@link GenericDriver} on one interface. A send ends when the other NIC has it, or when its
 * time is up.
 */
final class GenericLnd implements Lnd {
  record Parcel(Envelope envelope) implements Body {}

  /** Its number stays taken until the NIC is done with it, even if LNet has the message back. */
  private record Send(@Nullable LnetMessage message) {}

  private final InterfacePlan plan;
  private final Ports ports;
  private final Slots<Send> sends = new Slots<>();
  private int timeoutSeconds;

  GenericLnd(InterfacePlan plan, Ports ports) {
    this.plan = plan;
    this.ports = ports;
    timeoutSeconds = plan.tunables().timeoutSeconds();
  }

  @Override
  public void tune(Tunables tunables) {
    timeoutSeconds = tunables.timeoutSeconds();
  }

  @Override
  public void send(LnetMessage message) {
    int number = sends.nextNumber();
    sends.add(new Send(message));
    InterfaceId to = plan.directory().find(message.hop());
    int size = message.envelope().payloadSize();
    if (ports.wantsDetail()) {
      ports.note(
          new TransferFact.Began(
              plan.ni(),
              number,
              message.hop(),
              to,
              true,
              message.envelope().header().type().name(),
              size,
              false,
              message.op()));
    }
    ports.node().setTimer(number, ports.now() + timeoutSeconds * Time.SECOND);
    ports
        .nic()
        .post(
            new Packet(
                GenericDriver.Whole.MESSAGE,
                plan.id(),
                to,
                0,
                0,
                plan.boot(),
                number,
                ports.now(),
                size,
                0,
                message.op(),
                new Parcel(message.envelope()),
                null),
            size == 0 ? null : message.buffer());
  }

  @Override
  public void receive(int context, LnetMessage message) {
    ports.lnet().received(message, 0, Health.OK);
  }

  @Override
  public void complete(Completion completion) {
    if (completion instanceof Completion.Received received
        && received.packet().message() instanceof Parcel parcel) {
      Packet packet = received.packet();
      ports
          .lnet()
          .arrived(
              new LnetPort.Incoming(
                  0,
                  parcel.envelope(),
                  plan.directory().nidOf(packet.from()),
                  0,
                  packet.op(),
                  packet.data()));
    } else if (completion instanceof Completion.Done done) {
      Send send = sends.get(done.context());
      sends.remove(done.context());
      end(
          done.context(),
          send,
          done.status(),
          done.status() == 0 ? Health.OK : Health.NETWORK_TIMEOUT);
    }
  }

  @Override
  public void fire(int[] timers) {
    IntStream.of(timers).forEach(number -> giveUp(number, Errno.ETIMEDOUT, Health.NETWORK_TIMEOUT));
  }

  @Override
  public void shutDown() {
    IntStream.range(0, sends.limit())
        .filter(number -> sends.find(number) != null)
        .forEach(number -> giveUp(number, Errno.ESHUTDOWN, Health.OK));
  }

  private void giveUp(int number, Errno errno, Health health) {
    Send send = sends.get(number);
    sends.put(number, new Send(null));
    end(number, send, errno.status(), health);
  }

  private void end(int number, Send send, int status, Health health) {
    LnetMessage message = send.message();
    if (message != null) {
      ports.node().setTimer(number, Time.NEVER);
      if (ports.wantsDetail()) {
        ports.note(new TransferFact.Finished(plan.ni(), number, status, health, message.op()));
      }
      ports.lnet().sent(message, status, health);
    }
  }

  @Override
  public void describe() {
    for (Send send : sends.toList()) {
      LnetMessage message = send.message();
      if (message != null) {
        ports
            .node()
            .show(
                new DriverView.TransactionView(
                    message.number(),
                    0,
                    message.hop(),
                    true,
                    message.envelope().header().type().name(),
                    "SENDING",
                    0,
                    0,
                    message.op()));
      }
    }
  }
}
