/**
 * A whole scenario: {@link ScenarioFile} is what a file says, and {@link Scenario} is that compiled
 * for the engines. Overrides and chaos lie between the two.
 */
@NullMarked
package lnetlab.scenario;

import org.jspecify.annotations.NullMarked;
