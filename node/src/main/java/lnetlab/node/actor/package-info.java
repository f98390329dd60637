/**
 * A node as an actor system. {@link NodeJvmActor} talks to other JVMs, and below it are an actor
 * for the node, for each endpoint and for each live transaction. Each owns one part of the model,
 * and {@link MailedPorts} turn that part's calls into messages. It is the module's only package
 * that knows Akka.
 */
@NullMarked
package lnetlab.node.actor;

import org.jspecify.annotations.NullMarked;
