/**
 * A live cluster: {@code engine.cluster}, paced against the wall clock and steered while it runs.
 * Every change is an edit of the scenario, which thus becomes the recording.
 */
@NullMarked
package lnetlab.engine.live;

import org.jspecify.annotations.NullMarked;
