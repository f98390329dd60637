/**
 * What every engine does with a history: it checks, digests and counts it, and draws the result
 * from that.
 */
@NullMarked
package lnetlab.engine.run;

import org.jspecify.annotations.NullMarked;
