/**
 * The checker and the digest. They read the history and nothing else, and they know no scenario's
 * outcome.
 */
@NullMarked
package lnetlab.check;

import org.jspecify.annotations.NullMarked;
