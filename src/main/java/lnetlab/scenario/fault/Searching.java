package lnetlab.scenario.fault;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import lnetlab.kernel.PreemptPoint;
import lnetlab.net.Stage;
import lnetlab.net.Strike;
import lnetlab.scenario.spec.When;
import org.jspecify.annotations.Nullable;

/** Where a search may add a kind of fault. There is no way to say nowhere. */
public sealed interface Searching {
  /**
   * After any instant in which something happened, one of these begins. The search sets their
   * times.
   *
   * @param lasts whether it also has an end, which the search chooses later
   */
  record BetweenSteps(List<? extends Fault> faults, boolean lasts) implements Searching {}

  /** Any packet may be struck in one of these ways. */
  record OnPackets(List<PacketChoice> choices) implements Searching {}

  /** Any thread may be stalled as it passes a point. */
  record OnThreads(ThreadSpelling spelling) implements Searching {}

  /**
   * While an operation has a tagged receive posted, the fault that this makes of its name may
   * begin.
   */
  record OnReceives(Function<String, Fault> fault) implements Searching {}

  /**
   * One way to strike a packet.
   *
   * @param sort tells it from the other ways, where a search groups alike schedules
   * @param strike is given the named time at which it lets go
   */
  record PacketChoice(
      String sort, Set<Stage> stages, IntFunction<Strike> strike, PacketSpelling spelling) {}

  /** Makes the fault that strikes one packet as the search did. */
  interface PacketSpelling {
    Fault spell(PacketFilter packets, @Nullable Stage stage, Chance chance, When released);
  }

  /** Makes the fault that stalls one thread as the search did. */
  interface ThreadSpelling {
    Fault spell(@Nullable String op, String node, PreemptPoint point, Chance chance, When released);
  }
}
