package lnetlab.memory;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.IntStream;
import lnetlab.app.workload.OpFact;
import lnetlab.app.workload.OpKind;
import lnetlab.app.workload.Parts;
import lnetlab.app.workload.StreamPlan;
import lnetlab.app.workload.Workload;
import lnetlab.core.address.Errno;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Shared;
import lnetlab.kernel.Health;
import lnetlab.kernel.Kernel;
import lnetlab.lnet.Destination;
import lnetlab.lnet.Lnet;

/** The PUTs, GETs and file I/O of regions that are under way. A thread has at most one. */
final class Transfers implements Shared {
  /**
   * A thread's operation.
   *
   * @param left how many of its messages have not ended
   * @param status its first error
   */
  private record Transfer(
      int region, StreamPlan stream, int registration, int left, int status, Health health) {
    OpId op() {
      return new OpId(stream.number(), 1);
    }

    Transfer after(int nowLeft, int newStatus, Health newHealth) {
      boolean first = status == 0;
      return new Transfer(
          region,
          stream,
          registration,
          nowLeft,
          first ? newStatus : status,
          first ? newHealth : health);
    }
  }

  private final Kernel kernel;
  private final MemoryPlan plan;
  private final Registrations registrations;
  private final Device device;
  private final Lnet lnet;
  private final Workload.Issuer files;
  private final Map<Integer, Transfer> byThread = new TreeMap<>();

  Transfers(
      Kernel kernel,
      MemoryPlan plan,
      Registrations registrations,
      Device device,
      Lnet lnet,
      Workload.Issuer files) {
    this.kernel = kernel;
    this.plan = plan;
    this.registrations = registrations;
    this.device = device;
    this.lnet = lnet;
    this.files = files;
  }

  void begin(int thread, MemoryPlan.Instruction step) {
    StreamPlan stream = requireNonNull(step.transfer());
    int size = stream.maxSize();
    boolean file = stream.kind().isFileIo();
    Transfer transfer =
        new Transfer(
            step.subject(),
            stream,
            registrations.obtain(thread, processOf(thread), step),
            file ? 1 : Parts.count(size),
            0,
            Health.OK);
    byThread.put(thread, transfer);
    OpId op = transfer.op();
    kernel.note(
        new OpFact.OpStarted(op, stream.kind(), stream.target(), size, stream.promisesData()));
    if (file) {
      files.issue(stream, ~thread, op, size);
      return;
    }
    Destination peer =
        stream.addressing().destination(kernel.directory().primaryOf(stream.target()), op);
    for (int part = 0; part < Parts.count(size); part++) {
      UserBuffer buffer =
          new UserBuffer(op, Parts.sizeOf(part, size), thread, part, stream.kind() == OpKind.GET);
      if (buffer.sink()) {
        lnet.get(Parts.destinationOf(part, peer), buffer);
      } else {
        lnet.put(Parts.destinationOf(part, peer), buffer, false);
      }
    }
  }

  /** A NIC refuses a region that is no longer registered. Direct I/O has references of its own. */
  void deregister(int process, int region) {
    int[] gone = registrations.deregister(process, region);
    for (int thread : byThread.keySet().stream().mapToInt(Integer::intValue).toArray()) {
      Transfer old = of(thread);
      if (plan.settings().dma() != MemorySettings.Dma.REFERENCE
          && IntStream.of(gone).anyMatch(number -> number == old.registration())) {
        registrations.release(old.registration());
        byThread.put(
            thread,
            new Transfer(
                old.region(),
                old.stream(),
                Registrations.NONE,
                old.left(),
                old.status(),
                old.health()));
      }
    }
  }

  /** The NIC's access for one message. One that comes after its operation's end gets nothing. */
  PageValues access(int thread, OpId op, int part, OptionalInt written) {
    Transfer transfer = byThread.get(thread);
    if (transfer == null || !transfer.op().equals(op)) {
      return PageValues.refused(part);
    }
    PageValues values = device.access(accessOf(thread, part), written);
    if (values.isRefused()) {
      byThread.put(
          thread, transfer.after(transfer.left(), Errno.EFAULT.status(), Health.LOCAL_ERROR));
    }
    return values;
  }

  PageValues peek(int thread, int part) {
    return device.peek(accessOf(thread, part));
  }

  private Device.Access accessOf(int thread, int part) {
    Transfer transfer = of(thread);
    return new Device.Access(
        transfer.op(), processOf(thread), transfer.region(), part, transfer.registration());
  }

  /** A message has ended, or for file I/O the whole. */
  void onEnded(int thread, int status, Health health) {
    Transfer transfer = of(thread).after(of(thread).left() - 1, status, health);
    if (transfer.left() > 0) {
      byThread.put(thread, transfer);
      return;
    }
    byThread.remove(thread);
    if (transfer.registration() != Registrations.NONE) {
      registrations.release(transfer.registration());
    }
    kernel.note(new OpFact.OpEnded(transfer.op(), transfer.status(), transfer.health()));
  }

  boolean isUnderWay(int thread) {
    return byThread.containsKey(thread);
  }

  boolean hasFailed(int thread) {
    return of(thread).status() != 0;
  }

  StreamPlan streamOf(int thread) {
    return of(thread).stream();
  }

  private Transfer of(int thread) {
    return requireNonNull(byThread.get(thread));
  }

  private int processOf(int thread) {
    return plan.threads().get(thread).process();
  }
}
