/**
 * The sim engine: the whole model as one {@link World} on one thread, which searches also save and
 * restore. {@link Matrix} and {@link Remedies} run it again with other releases and fixes. It
 * builds on {@code engine.run} and {@code host}.
 */
@NullMarked
package lnetlab.engine.sim;

import org.jspecify.annotations.NullMarked;
