/**
 * The HTTP face of a live cluster: the control API, its metrics and its page, and the client that
 * {@code ctl} uses. It reaches the cluster only through orders and statuses.
 */
@NullMarked
package lnetlab.engine.live.api;

import org.jspecify.annotations.NullMarked;
