/**
 * Knows what the messages of LNet and Lustre mean, and groups them into incidents, root cause
 * first. It names no driver: each brings its own {@code Symptom}s.
 */
@NullMarked
package lnetlab.logs.incident;

import org.jspecify.annotations.NullMarked;
