/**
 * A whole scenario: {@link ScenarioFile} is what a file says, and {@link Scenario} is that compiled
 * for the engines. Overrides and chaos lie between the two. It builds on {@code spec}, {@code plan}
 * and {@code fault}, and runs nothing.
 */
@NullMarked
package lnetlab.scenario;

import org.jspecify.annotations.NullMarked;
