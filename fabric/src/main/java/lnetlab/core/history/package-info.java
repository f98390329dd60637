/**
 * The record of a run: immutable facts, each with a time and a node. Each layer declares its own
 * facts, and the checker, the digest, logs and reports read them. It uses only {@code core.address}
 * and {@code core.state}.
 */
@NullMarked
package lnetlab.core.history;

import org.jspecify.annotations.NullMarked;
