/**
 * Turns the parts of a scenario file into the plans that nodes run. It looks up names, fills in
 * defaults, and notes what cannot work at its place in the file. It builds on {@code spec}, and
 * knows no kind of fault.
 */
@NullMarked
package lnetlab.scenario.plan;

import org.jspecify.annotations.NullMarked;
