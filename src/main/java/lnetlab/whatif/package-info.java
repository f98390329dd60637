/**
 * Runs a scenario again with other releases, fixes and settings, to find what would have prevented
 * its outcome. It builds on {@code engine.sim}.
 */
@NullMarked
package lnetlab.whatif;

import org.jspecify.annotations.NullMarked;
