/**
 * The state of a scenario's nodes at one moment. It plays the scenario on sim as far as that, and
 * looks at the nodes between two steps.
 */
@NullMarked
package lnetlab.output.inspect;

import org.jspecify.annotations.NullMarked;
