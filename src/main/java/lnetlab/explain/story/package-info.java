/**
 * Tells why a run went wrong, by playing it again on {@code engine.sim}. A driver words its own
 * facts, through {@code DriverFact}.
 */
@NullMarked
package lnetlab.explain.story;

import org.jspecify.annotations.NullMarked;
