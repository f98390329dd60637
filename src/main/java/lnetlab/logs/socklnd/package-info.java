/**
 * The log lines of socklnd: how the model's facts are spelt, and what real lines mean. Both are
 * registered as services, and nothing imports them.
 */
@NullMarked
package lnetlab.logs.socklnd;

import org.jspecify.annotations.NullMarked;
