/**
 * The rules that a history must keep, one class each, and the digest. {@link Checker} hands each
 * fact of the history to those that it concerns. They take names and plans from the scenario, but
 * never what it expects, and they name no driver. A driver reports its own invariants as {@code
 * DriverFact.Broken}.
 */
@NullMarked
package lnetlab.check;

import org.jspecify.annotations.NullMarked;
