/**
 * Names for nets, interfaces, operations and errors, and the {@link Directory} that finds the
 * interface behind a NID. It uses only {@code core.state}.
 */
@NullMarked
package lnetlab.core.address;

import org.jspecify.annotations.NullMarked;
