/**
 * LNet's users in a scenario: streams of operations, the data that they move, and where it lands.
 * It builds on {@code lnet}, and may read operation ids, which LNet and the drivers only carry.
 */
@NullMarked
package lnetlab.app.workload;

import org.jspecify.annotations.NullMarked;
