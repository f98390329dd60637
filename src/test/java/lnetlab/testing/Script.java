package lnetlab.testing;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import lnetlab.io.Json;
import lnetlab.result.Result;

/** Builds a site and the commands that its nodes run, and then reads their answers. */
public final class Script {
  /** What one command answered. */
  public final class Answer {
    private final String id;

    private Answer(String id) {
      this.id = id;
    }

    public boolean succeeded() {
      return Integer.valueOf(0).equals(result().command(id).exit());
    }

    /** The first value with this key in what it shows for one interface. */
    public String get(String nid, String key) {
      JsonNode output = Json.MAPPER.valueToTree(result().command(id).output());
      return output.findParents("nid").stream()
          .filter(ni -> ni.get("nid").asText().equals(nid))
          .findFirst()
          .orElseThrow()
          .findValue(key)
          .asText();
    }
  }

  private final String site;
  private final List<String> commands = new ArrayList<>();
  private Lab.Run run;

  public Script(String site) {
    this.site = site;
  }

  public Answer at(double second, String node, String line) {
    String id = "c" + commands.size();
    commands.add(
        "{id: %s, at: %dms, node: %s, run: '%s'}"
            .formatted(id, Math.round(second * 1_000), node, line));
    return new Answer(id);
  }

  /** The script runs when the first answer is read. */
  public Lab.Run run() {
    run = run == null ? Lab.of(site + "\ncommands: " + commands).run() : run;
    return run;
  }

  public Result result() {
    return run().result();
  }
}
