/**
 * LNet's users in a scenario: streams of operations, the data that they move, and where it lands.
 * This layer may read operation ids, which the layers below only carry.
 */
@NullMarked
package lnetlab.app.workload;

import org.jspecify.annotations.NullMarked;
