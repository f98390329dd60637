/**
 * A scenario file, checked and compiled into the plans that the fabric and the nodes run. It reads
 * documents and runs nothing.
 */
@NullMarked
package lnetlab.scenario;

import org.jspecify.annotations.NullMarked;
