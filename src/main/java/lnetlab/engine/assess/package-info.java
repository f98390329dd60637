/** Fails each part of a site in turn, and tells what jobs would see. */
@NullMarked
package lnetlab.engine.assess;

import org.jspecify.annotations.NullMarked;
