/**
 * The sim engine: the whole model as one {@link World} on one thread, which searches also save and
 * restore. It builds on {@code engine.run} and {@code host}.
 */
@NullMarked
package lnetlab.engine.sim;

import org.jspecify.annotations.NullMarked;
