package lnetlab.kernel;

import java.util.List;
import lnetlab.core.state.Cache;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import lnetlab.core.time.Event;
import lnetlab.core.time.Time;
import lnetlab.net.ActiveFaults;
import org.jspecify.annotations.Nullable;

/** What a {@link Kernel} keeps for one copy of its node. */
public final class KernelState implements State {
  final int boot;
  final Durable durable;
  FailLoc failLoc;

  @NotHashed("a search hashes the faults that it has begun")
  List<HostFault> faults = List.of();

  @NotHashed("all times are taken relative to it")
  long now;

  @NotHashed("only the order of pending events matters")
  long nextOrder;

  @NotHashed("an alarm says nothing that the owners of timers do not")
  long alarmAt = Time.NEVER;

  boolean alarmIsLate;
  @Cache @Nullable ActiveFaults<HostFault.Preempt> preempts;

  public KernelState(int node, int boot, Durable durable) {
    this.boot = boot;
    this.durable = durable;
    failLoc = FailLoc.UNSET.withHits(durable.get(Durable.FAIL_LOC_HITS));
    nextOrder = Event.orderOf(node, boot, 0);
  }

  public Durable durable() {
    return durable;
  }
}
