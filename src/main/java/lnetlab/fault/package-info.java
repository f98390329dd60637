/**
 * The kinds of fault, one class each, registered in {@link FaultKind}. A class says how its fault
 * is read, checked, applied, drawn, searched, shrunk and told, so no engine needs to know the
 * kinds.
 */
@NullMarked
package lnetlab.fault;

import org.jspecify.annotations.NullMarked;
