package lnetlab.fabric.actor;

import lnetlab.fabric.wire.JvmMessage;

/** What a {@link TransportActor} tells its owner about other JVMs. */
public sealed interface TransportEvent {
  record Received(String from, JvmMessage message) implements TransportEvent {}

  /** The JVM has confirmed nothing for as long as the patience. Sending to it goes on. */
  record Silent(String address) implements TransportEvent {}
}
