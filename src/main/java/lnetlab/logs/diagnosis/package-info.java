/**
 * Passes logs to the general analysis and to each driver's, and tells the result as text, JSON and
 * a report. A driver joins in by implementing {@code DriverDiagnostics}.
 */
@NullMarked
package lnetlab.logs.diagnosis;

import org.jspecify.annotations.NullMarked;
