/**
 * The log lines of LNet's core: how the model's facts are spelt, and what real lines mean. The
 * writer and the reader share nothing, so that a round trip tests both.
 */
@NullMarked
package lnetlab.logs.lnet;

import org.jspecify.annotations.NullMarked;
