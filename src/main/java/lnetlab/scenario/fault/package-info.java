/**
 * The kinds of fault, one class each, registered in {@link FaultKind}. A class says how its fault
 * is read, checked, applied, drawn, searched, shrunk and told, so no engine needs to know the
 * kinds. It builds on {@code spec} and {@code plan}. What a fault then does is an effect in {@code
 * net} or inside a node, and several kinds can share one.
 */
@NullMarked
package lnetlab.scenario.fault;

import org.jspecify.annotations.NullMarked;
