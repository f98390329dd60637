package lnetlab.scenario;

import java.util.List;
import java.util.stream.Stream;

/** The kinds of fault, each with the keys that it has beside the common ones. */
public enum FaultKind {
  DELAY("op", "from", "to", "packet", "probability", "nth", "count", "stage", "by", "arrive_at"),
  DROP("op", "from", "to", "packet", "probability", "nth", "count", "stage", "errno", "fail_at"),
  PARTITION("between", "one_way"),
  POWER_OFF("node", "driver"),
  PAUSE("node"),
  RECEIVE_ERROR("op", "errno"),
  PREEMPT("op", "node", "point", "by", "probability", "nth", "count"),
  FAIL_LOC("node", "fail_loc", "fail_val"),
  LINK_DOWN("nid"),
  CONNECTION_RESET("from", "to");

  // The list is immutable.
  @SuppressWarnings("ImmutableEnumChecker")
  private final List<String> keys;

  FaultKind(String... own) {
    keys =
        Stream.concat(Stream.of("kind", "at", "until", "every", "stop"), Stream.of(own)).toList();
  }

  public List<String> keys() {
    return keys;
  }

  /** Whether its beginning and end are events. The others are looked up as things pass. */
  public boolean hasEdges() {
    return this != DELAY && this != DROP && this != PREEMPT;
  }
}
