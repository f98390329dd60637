/** What efalnd's messages mean. The driver itself is not modelled. */
@NullMarked
package lnetlab.logs.efalnd;

import org.jspecify.annotations.NullMarked;
