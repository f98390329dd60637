/**
 * Draws a run, or a diagnosis, as one HTML file that works offline. Java works out the geometry,
 * and the templates in {@code src/main/jte} spell it and escape every piece of text. It knows a
 * driver's facts only as {@code DriverFact}.
 */
@NullMarked
package lnetlab.output.report;

import org.jspecify.annotations.NullMarked;
