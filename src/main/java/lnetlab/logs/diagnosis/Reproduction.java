package lnetlab.logs.diagnosis;

import lnetlab.release.Release;
import lnetlab.scenario.ScenarioFile;
import org.jspecify.annotations.Nullable;

/**
 * The scenario of a finding or an incident, and what it gave when it was tried.
 *
 * @param firstSafe the release from which on it is safe, if it reproduces a finding and there is
 *     one
 * @param outcome all that in a sentence
 * @param command what to try it with, such as {@code matrix}
 */
public record Reproduction(
    ScenarioFile scenario,
    boolean reproduces,
    @Nullable Release firstSafe,
    String outcome,
    String command) {}
