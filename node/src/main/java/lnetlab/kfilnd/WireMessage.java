package lnetlab.kfilnd;

import lnetlab.lnd.Envelope;
import lnetlab.net.Body;
import org.jspecify.annotations.Nullable;

/**
 * An untagged message as it crosses the fabric.
 *
 * @param endpoint where the sender wants the response; in a hello, all later untagged messages
 * @param sessionKey the sender's, in a hello or a version 2 bulk request
 * @param envelope LNet's header, in all but a hello
 */
public record WireMessage(
    MessageType type,
    int version,
    int endpoint,
    int sessionKey,
    int mrKey,
    @Nullable Envelope envelope)
    implements Body {
  /** The bytes of the message itself, without an immediate payload. */
  int size() {
    return type.isHello() ? 38 : type == MessageType.IMMEDIATE ? 100 : version == 1 ? 106 : 110;
  }
}
