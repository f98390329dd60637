/**
 * The parts of a scenario file as immutable records, with null for what a file leaves out. Reading,
 * writing and the JSON Schema are all derived from their components, by {@link Forms}. Nothing here
 * looks up a name or knows a default. It uses {@code io} and the model's value types.
 */
@NullMarked
package lnetlab.scenario.spec;

import org.jspecify.annotations.NullMarked;
