/**
 * An interface's hardware: tagged receives, receive buffers, and connections that it keeps
 * reliable. It carries out the calls of {@code lnd.NicPort}, and tells the host of completions.
 */
@NullMarked
package lnetlab.nic;

import org.jspecify.annotations.NullMarked;
