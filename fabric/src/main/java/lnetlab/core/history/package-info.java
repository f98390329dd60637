/**
 * The record of a run: immutable facts, each with a time and a node. The checker, the digest, logs
 * and reports read nothing else.
 */
@NullMarked
package lnetlab.core.history;

import org.jspecify.annotations.NullMarked;
