/**
 * Works out, while a run goes on, which fault lies behind each failure and stall. It reads the
 * history and the scenario, and knows no engine.
 */
@NullMarked
package lnetlab.explain;

import org.jspecify.annotations.NullMarked;
