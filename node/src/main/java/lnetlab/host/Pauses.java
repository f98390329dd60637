package lnetlab.host;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import lnetlab.core.address.OpId;
import lnetlab.core.history.FaultFired;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import lnetlab.core.time.Event;
import lnetlab.kernel.HostFault;
import lnetlab.kernel.Kernel;

/** The pauses of a host, and the work that waits for their end. */
final class Pauses implements State {
  private final List<Event> deferred = new ArrayList<>();
  private int active;

  /** The active pauses that have yet to hold anything up. */
  @NotHashed("it only decides what to say of a pause")
  private final List<HostFault.Pause> idle = new ArrayList<>();

  boolean isPaused() {
    return active > 0;
  }

  boolean holdsAnything() {
    return !deferred.isEmpty();
  }

  void onEdge(HostFault.Pause pause, boolean begins, Kernel kernel) {
    active += begins ? 1 : -1;
    if (begins) {
      idle.add(pause);
    }
    if (!deferred.isEmpty() && deferred.get(0).time() < kernel.now()) {
      announce(pause::equals, kernel);
    }
    if (!begins) {
      idle.remove(pause);
    }
    if (active == 0) {
      deferred.forEach(kernel::resume);
      deferred.clear();
    }
  }

  void defer(Event event, Kernel kernel) {
    deferred.add(event);
    // A pause that is abandoned may turn out to have ended before this event.
    announce(pause -> !pause.abandonable(), kernel);
  }

  private void announce(Predicate<HostFault.Pause> which, Kernel kernel) {
    idle.stream()
        .filter(which)
        .forEach(pause -> kernel.note(new FaultFired(pause.number(), OpId.NONE)));
    idle.removeIf(which);
  }
}
