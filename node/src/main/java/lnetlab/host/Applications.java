package lnetlab.host;

import static java.util.Objects.requireNonNull;

import java.util.List;
import lnetlab.app.lnetctl.Commands;
import lnetlab.app.workload.StreamPlan;
import lnetlab.app.workload.Workload;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Shared;
import lnetlab.core.time.Action;
import lnetlab.core.time.Hold;
import lnetlab.core.time.Time;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.BufferOwner;
import lnetlab.kernel.Health;
import lnetlab.kernel.HostFact;
import lnetlab.kernel.HostFault;
import lnetlab.kernel.Kernel;
import lnetlab.kernel.RebootStep;
import lnetlab.lnd.Envelope;
import lnetlab.lnd.Header;
import lnetlab.lnet.BufferSource;
import lnetlab.lnet.Destination;
import lnetlab.lnet.Lnet;
import lnetlab.memory.HostMemory;
import lnetlab.memory.UserBuffer;
import lnetlab.net.Content;
import lnetlab.rpc.ImportView;
import lnetlab.rpc.RpcAction;
import lnetlab.rpc.RpcBuffer;
import lnetlab.rpc.RpcLayer;
import org.jspecify.annotations.Nullable;

/** LNet's users on one node. It hands each buffer to the one that owns it. */
final class Applications implements BufferSource, Workload.Issuer, Shared {
  private final Kernel kernel;
  private final NodePlan plan;
  private final Workload workload;
  private @Nullable Lnet lnet;

  // Each is made when it is first needed, so a node pays only for what it uses.
  private @Nullable RpcLayer rpc;
  private @Nullable HostMemory memory;
  private @Nullable Commands commands;

  Applications(Kernel kernel, NodePlan plan) {
    this.kernel = kernel;
    this.plan = plan;
    workload = new Workload(kernel, plan.payload(), this);
  }

  void start(Lnet below) {
    lnet = below;
    below.attach(Workload.POSTED_BUFFERS);
    below.attach(RpcLayer.REQUEST_BUFFERS);
    plan.buffers().forEach(below::attach);
    memory =
        plan.memory() == null
            ? null
            : new HostMemory(kernel, plan.memory(), plan.payload(), below, this);
  }

  void plan(NodePlan longer) {
    workload.plan(longer.streams());
    if (!longer.files().isEmpty()) {
      rpc().plan(longer.files());
    }
    if (!longer.commands().isEmpty()) {
      commands().plan(longer.commands());
    }
  }

  void handle(Action action) {
    if (action instanceof Workload.Start start) {
      workload.onStart(start);
    } else if (action instanceof Commands.Due due) {
      requireNonNull(commands).onDue(due, this::rpc);
    } else if (action instanceof RpcAction own) {
      rpc().handle(own);
    } else if (action instanceof RebootStep step) {
      onRebootStep(step, (HostFault.Reboot) kernel.fault(step.fault()));
    } else if (action instanceof HostMemory.Tick tick) {
      requireNonNull(memory).onTick(tick);
    } else {
      throw new IllegalArgumentException("a node has no event like " + action);
    }
  }

  /** A node with file I/O keeps LNet for half of its grace, to write back and to disconnect. */
  private void onRebootStep(RebootStep step, HostFault.Reboot reboot) {
    if (step.has(RebootStep.Part.PREPARE)) {
      reboot
          .before()
          .forEach(
              line ->
                  kernel.note(
                      new HostFact.Prepared(
                          step.fault(), line, commands().runAtOnce(line, this::rpc).exit())));
    }
    if (step.has(RebootStep.Part.UNMOUNT)) {
      kernel.note(new HostFact.ShuttingDown(step.fault()));
      workload.stop();
      kernel.after(
          rpc == null ? 0 : reboot.grace() / 2,
          Hold.NONE,
          new RebootStep(step.fault(), RebootStep.Part.STOP_LNET, RebootStep.Part.STOP_LNET));
    }
    if (rpc != null && step.last() != RebootStep.Part.PREPARE) {
      rpc.unmount();
    }
    if (step.has(RebootStep.Part.STOP_LNET) && lnet().control().isConfigured()) {
      lnet().control().unconfigure();
    }
  }

  private Commands commands() {
    commands = commands == null ? new Commands(kernel, lnet()) : commands;
    return commands;
  }

  void onAlarm() {
    if (rpc != null) {
      rpc.onAlarm();
    }
  }

  long nextTimer() {
    return rpc == null ? Time.NEVER : rpc.nextTimer();
  }

  boolean isBusy() {
    return (rpc != null && rpc.isBusy()) || blockedThreads() > 0;
  }

  /** How long it takes to check all its routers, and to hear from all its clients and servers. */
  long round() {
    return Math.max(lnet().routes().round(), rpc == null ? 0 : rpc.round());
  }

  List<ImportView> imports() {
    return rpc == null ? List.of() : rpc.imports();
  }

  long lastPlanned() {
    return workload.lastPlanned();
  }

  int blockedThreads() {
    return memory == null ? 0 : memory.blockedThreads();
  }

  @Override
  public void issue(StreamPlan stream, int index, OpId op, int size) {
    switch (stream.kind()) {
      case GET ->
          lnet()
              .get(
                  stream
                      .addressing()
                      .destination(kernel.directory().primaryOf(stream.target()), op),
                  new Workload.Plain(op, size, true, index));
      case PUT ->
          lnet()
              .put(
                  stream
                      .addressing()
                      .destination(kernel.directory().primaryOf(stream.target()), op),
                  new Workload.Plain(op, size, false, index),
                  stream.addressing().ack());
      case PING -> {
        Destination to =
            stream.addressing().destination(kernel.directory().primaryOf(stream.target()), op);
        lnet().control().ping(to.peer(), to.source(), Time.NEVER, new Workload.Ping(op, index));
      }
      case WRITE, READ, FSYNC -> rpc().begin(stream, index, op, size);
    }
  }

  @Override
  public Buffer bufferFor(Envelope envelope, OpId op) {
    Header header = envelope.header();
    return RpcLayer.isRequest(header)
        ? new RpcBuffer.Arrival(op, envelope.source(), envelope.destination())
        : Workload.targetBuffer(header, op);
  }

  @Override
  public Content read(Buffer buffer) {
    return ownerOf(buffer).read(buffer);
  }

  @Override
  public void write(Buffer buffer, Content content) {
    ownerOf(buffer).write(buffer, content);
  }

  @Override
  public void ended(Buffer buffer, int status, Health health) {
    ownerOf(buffer).ended(buffer, status, health);
  }

  @Override
  public void served(Buffer buffer, int status) {
    ownerOf(buffer).served(buffer, status);
  }

  private BufferOwner ownerOf(Buffer buffer) {
    if (buffer instanceof Workload.Plain || buffer instanceof Workload.Ping) {
      return workload;
    }
    if (buffer instanceof Commands.Reply) {
      return requireNonNull(commands);
    }
    if (buffer instanceof UserBuffer) {
      return requireNonNull(memory);
    }
    return rpc().buffers();
  }

  private RpcLayer rpc() {
    if (rpc == null) {
      rpc =
          new RpcLayer(
              kernel,
              lnet(),
              workload,
              memory,
              plan.payload(),
              plan.software().build(),
              plan.fileSettings());
    }
    return rpc;
  }

  Lnet lnet() {
    return requireNonNull(lnet);
  }
}
