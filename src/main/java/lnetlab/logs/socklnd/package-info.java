/**
 * What the messages of socklnd mean. It is registered as a {@code DriverDiagnostics}, and nothing
 * imports it.
 */
@NullMarked
package lnetlab.logs.socklnd;

import org.jspecify.annotations.NullMarked;
