/**
 * What the messages of o2iblnd mean. It is registered as a {@code DriverDiagnostics}, and nothing
 * imports it.
 */
@NullMarked
package lnetlab.logs.o2iblnd;

import org.jspecify.annotations.NullMarked;
