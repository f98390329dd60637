/**
 * The conductor's part of the model: fault edges, power, triggers and the stored objects. Every
 * engine runs this same code, and supplies only the nodes and the fabric.
 */
@NullMarked
package lnetlab.conduct;

import org.jspecify.annotations.NullMarked;
