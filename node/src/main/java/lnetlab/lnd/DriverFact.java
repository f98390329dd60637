package lnetlab.lnd;

import java.util.function.Function;
import java.util.function.IntPredicate;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import org.jspecify.annotations.Nullable;

/**
 * Something that a driver or its NIC did. The counters, triggers, stories, reports and searches
 * know a driver's facts only through this.
 */
public interface DriverFact extends Fact {
  int NO_TRANSACTION = -1;

  /** The things that a result counts. */
  enum Counted {
    TIMEOUT,
    /** An event went back into a queue, which a search does not take for news. */
    REPLAY,
    DROPPED_MESSAGE,
    PEER_CREATED,
    PEER_DELETED
  }

  /** The names that a sentence needs, and what the story is about. */
  interface Wording {
    String name(OpId op);

    String name(InterfaceId remote);

    boolean follows(OpId op);

    /** Whether the story has told of a receive for that interface, with such a tag. */
    boolean toldOfTag(InterfaceId remote, IntPredicate tag);
  }

  /** The position of its interface on the node. */
  int ni();

  /** The transfer that it is about. A number is reused once that transfer has ended. */
  default int tn() {
    return NO_TRANSACTION;
  }

  /** What a trigger sees in it. */
  default OpEvent.@Nullable Occurrence occurrence() {
    return null;
  }

  /** Its line in a story, if it deserves one. */
  default @Nullable String words(Wording wording) {
    return null;
  }

  /** It can add one to a counter. */
  interface Countable extends DriverFact {
    @Nullable Counted counted();
  }

  /** An event of a state machine went back into a queue. */
  interface Retried extends Countable {
    Enum<?> state();

    Enum<?> event();

    @Override
    default Counted counted() {
      return Counted.REPLAY;
    }
  }

  /** A transfer began. */
  interface Begun extends DriverFact {
    InterfaceId remote();

    boolean initiator();

    OpId op();

    /** Such as {@code BULK_GET_REQ}. */
    String title();

    boolean isHandshake();

    boolean isBulk();
  }

  /** A state machine is about to take an event. */
  interface Transition extends DriverFact {
    Enum<?> state();

    Enum<?> event();

    int status();

    OpId op();

    /**
     * Whether a healthy run never takes it. A search steers towards these, and tells causes by
     * them.
     */
    boolean isUnusual();
  }

  /** A target learnt on which of the initiator's endpoints the response is awaited. */
  interface Answered extends DriverFact {
    int endpoint();
  }

  /** A transfer ended. */
  interface Ended extends DriverFact {
    int status();
  }

  /** One of the driver's own invariants does not hold. */
  interface Broken extends DriverFact {
    /** One of the kinds in {@code ViolationKind}, as a result spells it, such as {@code lbug}. */
    String kind();

    OpId op();

    String message(String node, Function<OpId, String> names);
  }
}
