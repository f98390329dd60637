/**
 * The log lines of o2iblnd: how the model's facts are spelt, and what real lines mean. Both are
 * registered as services, and nothing imports them.
 */
@NullMarked
package lnetlab.logs.o2iblnd;

import org.jspecify.annotations.NullMarked;
