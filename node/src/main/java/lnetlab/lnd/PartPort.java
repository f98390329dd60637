package lnetlab.lnd;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * What one part of a node can be told by another. Its methods return nothing, and take only values
 * that never change, so that a call can also go to an actor as a message.
 *
 * <p>On sim the callee runs at once, and on the cluster when the caller has returned. Both give the
 * same history, given one rule: after a call that can lead back to it, a part only makes more
 * calls, with values that it already has. It reaches what depends on its own state through its own
 * port.
 */
public interface PartPort {
  /** A method that calls no port, so that nobody need wait for it. */
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.METHOD)
  @interface OneWay {}
}
