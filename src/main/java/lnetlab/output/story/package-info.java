/** Why a run went wrong and what would have prevented it, found by playing it again on sim. */
@NullMarked
package lnetlab.output.story;

import org.jspecify.annotations.NullMarked;
