package lnetlab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lnetlab.testing.Console;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Does what the manual tells a newcomer to do, and follows its links. */
class ManualTest {
  private static final Path DOCS = Path.of("../docs");
  private static final Pattern EXAMPLE =
      Pattern.compile("```sh\n(.*?)```\n\n```text\n(.*?)```", Pattern.DOTALL);
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");

  @TempDir private Path runs;

  @Test
  @Tag("slow")
  void eachCommandOfTheWalkThroughsPrintsWhatStandsUnderIt() throws IOException {
    String page = Files.readString(DOCS.resolve("walkthroughs.md"));
    List<MatchResult> examples = EXAMPLE.matcher(page).results().toList();
    assertThat(examples).isNotEmpty().hasSize(page.split("```sh").length - 1);
    for (MatchResult example : examples) {
      String printed = "";
      for (String line : example.group(1).replace("\\\n", "").lines().toList()) {
        Console console = Console.run(wordsOf(line));
        assertThat(console.exit()).as("%s%n%s", line, console.err()).isIn(0, 1);
        printed = console.out() + console.err();
      }
      assertThat(printed).as(example.group(1)).contains(example.group(2).lines().toList());
    }
  }

  /** A real shell does the quoting and the wildcards. */
  private Object[] wordsOf(String line) throws IOException {
    assertThat(line).startsWith("./lnetlab ");
    String words =
        line.replace("./lnetlab ", "").replace("runs/", "\"$1\"/").replace("scenarios/", "\"$2\"/");
    Process shell =
        new ProcessBuilder(
                "sh",
                "-c",
                "printf '%s\\n' " + words,
                "sh",
                runs.toString(),
                Lab.CATALOGUE.toString())
            .start();
    return new String(shell.getInputStream().readAllBytes(), UTF_8).lines().toArray();
  }

  @Test
  void everyLinkLeadsToAFileAndToAHeadingInIt() throws IOException {
    List<Path> pages =
        new ArrayList<>(
            List.of(
                Path.of("../README.md"),
                Path.of("../CONTRIBUTING.md"),
                Path.of("../CHANGELOG.md")));
    try (Stream<Path> files = Files.list(DOCS)) {
      files.filter(Files::isRegularFile).forEach(pages::add);
    }
    List<String> broken = new ArrayList<>();
    for (Path page : pages) {
      for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        if (!Files.exists(target)
            || (link.group(2) != null && !anchorsOf(target).contains(link.group(2)))) {
          broken.add(page + " " + link.group());
        }
      }
    }
    assertThat(pages).hasSizeGreaterThan(10);
    assertThat(broken).isEmpty();
  }

  private static List<String> anchorsOf(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.startsWith("#"))
        .map(
            line ->
                line.replaceAll("[^\\w -]", "").strip().replace(' ', '-').toLowerCase(Locale.ROOT))
        .toList();
  }
}
