/**
 * Turns real nodes' LNet configuration into a scenario. The readers fill a {@code NodeConfig} for
 * each node, {@code Interfaces} gives it NIDs, {@code Surroundings} makes up the nodes that the
 * files imply, and {@code ScenarioText} writes the site out. It reads files, and runs nothing.
 */
@NullMarked
package lnetlab.config;

import org.jspecify.annotations.NullMarked;
