/**
 * Lustre's RPC layer, as far as it decides whether file I/O waits, fails or is lost. It uses LNet's
 * PUT and GET, and knows no driver. What a target has on disk is outside the node, which reaches it
 * through facts and gets answers as events.
 */
@NullMarked
package lnetlab.rpc;

import org.jspecify.annotations.NullMarked;
