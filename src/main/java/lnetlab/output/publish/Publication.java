package lnetlab.output.publish;

import java.util.List;
import lnetlab.io.JunitReport;

/**
 * A command's results, in each form that it may be asked for.
 *
 * @param suite the name of its tests in a JUnit file
 * @param document its JSON
 * @param warnings those that {@code text} has, which must also be told beside the JSON
 */
public record Publication(
    String suite,
    List<JunitReport.Case> tests,
    String document,
    String text,
    List<String> warnings,
    boolean asExpected) {}
