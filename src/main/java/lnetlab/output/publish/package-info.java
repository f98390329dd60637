/**
 * The result folders of searches and sweeps: their JSON, text, reports and JUnit cases. It draws on
 * the rest of {@code output}.
 */
@NullMarked
package lnetlab.output.publish;

import org.jspecify.annotations.NullMarked;
