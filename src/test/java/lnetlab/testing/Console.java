package lnetlab.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;
import lnetlab.cli.Main;
import lnetlab.io.Json;

/** What one command, run in this JVM, printed and exited with. */
public record Console(int exit, String out, String err) {
  public static Console run(Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words = Stream.of(args).map(Object::toString).toArray(String[]::new);
    int exit = Main.execute(new PrintWriter(out), new PrintWriter(err), words);
    return new Console(exit, out.toString(), err.toString());
  }

  public JsonNode json() throws IOException {
    assertThat(exit).as(err).isIn(0, 1);
    return Json.MAPPER.readTree(out);
  }
}
