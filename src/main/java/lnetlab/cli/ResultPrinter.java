package lnetlab.cli;

import java.io.PrintWriter;
import java.util.List;
import lnetlab.io.JunitReport;
import lnetlab.io.OutFolder;
import lnetlab.output.publish.Publication;
import picocli.CommandLine;

/** Hands a command's results to its folder, to CI and to the terminal, as the options ask. */
record ResultPrinter(
    CommandLine command,
    OutFolder folder,
    ProgressDisplay progress,
    boolean json,
    JunitOption junit) {
  /** Nothing is printed until the files are in place, so that a full disk gives no verdict. */
  void publish(String suite, List<JunitReport.Case> tests, String document, String text) {
    folder.commit();
    junit.write(suite, tests);
    progress.close();
    command.getOut().print(json ? document : text);
    command.getOut().flush();
  }

  /** Gives the exit code. */
  int publish(Publication results) {
    publish(results.suite(), results.tests(), results.document(), results.text());
    if (json) {
      results.warnings().forEach(this::warn);
    }
    return finish(results.asExpected());
  }

  /**
   * Puts the files so far in place, and prints what is known. A JSON document must wait for the
   * rest.
   */
  void giveVerdict(String headline, String summary) {
    folder.commit();
    progress.close();
    if (json) {
      remark(headline);
    }
    add(summary);
    Main.noteVerdict();
  }

  /** Text for people, as soon as it is known. */
  void add(String text) {
    if (!json) {
      progress.close();
      command.getOut().print(text);
      command.getOut().flush();
    }
  }

  /** A sentence that follows the text, and stays out of a JSON document. */
  void remark(String sentence) {
    PrintWriter out = json ? command.getErr() : command.getOut();
    out.println(sentence);
    out.flush();
  }

  void warn(String warning) {
    command.getErr().println("Warning: " + warning);
  }

  /** Says where the results are, and gives the exit code. */
  int finish(boolean asExpected) {
    command.getErr().println("Results are in " + folder.path());
    return Exit.expected(asExpected);
  }
}
