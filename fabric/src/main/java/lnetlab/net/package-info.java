/**
 * The fabric's model: links, the port that each node's packets pass through, and network faults. It
 * is plain Java, which the sim engine and the fabric's actors both step.
 */
@NullMarked
package lnetlab.net;

import org.jspecify.annotations.NullMarked;
