package lnetlab.lnet;

import lnetlab.kernel.Buffer;
import lnetlab.packet.OpId;
import org.jspecify.annotations.Nullable;

/**
 * A message on its way out or in.
 *
 * @param remote the node at the other end
 * @param endpoint the local endpoint that carries it
 * @param buffer its data's source or sink; null for an ACK, and for a message that matched nothing
 */
public record LnetMessage(
    Header header, int remote, int endpoint, OpId op, @Nullable Buffer buffer) {}
