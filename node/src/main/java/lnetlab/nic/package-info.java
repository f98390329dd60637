/**
 * The network card: it posts packets, matches tagged ones without the host, and raises completions.
 * Its behaviour is an assumption about hardware, and it knows nothing of the driver.
 */
@NullMarked
package lnetlab.nic;

import org.jspecify.annotations.NullMarked;
