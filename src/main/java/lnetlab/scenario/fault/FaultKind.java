package lnetlab.scenario.fault;

import static java.util.Objects.requireNonNull;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The register of the kinds of fault. A new one goes last, since searches ask in this order. */
@SuppressWarnings("ImmutableEnumChecker") // Rules have no fields.
public enum FaultKind {
  DELAY(new Delay.Kind()),
  DROP(new Drop.Kind()),
  PARTITION(new PartitionFault.Kind()),
  POWER_OFF(new PowerOff.Kind()),
  PAUSE(new Pause.Kind()),
  RECEIVE_ERROR(new ReceiveError.Kind()),
  PREEMPT(new Preempt.Kind()),
  FAIL_LOC(new FailLocFault.Kind()),
  LINK_DOWN(new LinkDown.Kind()),
  CONNECTION_RESET(new ConnectionReset.Kind()),
  DEGRADE(new Degrade.Kind()),
  REBOOT(new Reboot.Kind());

  /** What chaos draws from by default with no {@code nids}. Stored seeds depend on it. */
  public static final List<FaultKind> WITHOUT_SITES = List.copyOf(EnumSet.range(DELAY, FAIL_LOC));

  /** The same, where there are {@code nids}. A later kind is drawn only if a file names it. */
  public static final List<FaultKind> WITH_SITES =
      List.copyOf(EnumSet.range(DELAY, CONNECTION_RESET));

  /** What a search tries on a scenario that has no {@code chaos}. */
  public static final List<FaultKind> USUALLY_SEARCHED = List.of(DELAY, DROP, PREEMPT);

  /** The same, where there are {@code nids}. */
  public static final List<FaultKind> USUALLY_SEARCHED_AT_SITES =
      List.of(DELAY, DROP, PREEMPT, LINK_DOWN, CONNECTION_RESET);

  private static final Map<Class<?>, FaultKind> BY_TYPE =
      Stream.of(values()).collect(Collectors.toMap(kind -> kind.rules.type(), kind -> kind));

  private final Rules rules;

  FaultKind(Rules rules) {
    this.rules = rules;
  }

  static FaultKind of(Class<? extends Fault> type) {
    return requireNonNull(BY_TYPE.get(type), "each kind of fault must be registered");
  }

  public Rules rules() {
    return rules;
  }
}
