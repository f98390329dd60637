package lnetlab.scenario.plan;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import lnetlab.app.lnetctl.CommandLine;
import lnetlab.app.lnetctl.CommandPlan;
import lnetlab.app.lnetctl.Request;
import lnetlab.app.lnetctl.Yaml;
import lnetlab.io.BadInput;
import lnetlab.io.Names;
import lnetlab.release.Release;
import lnetlab.scenario.spec.CommandEntry;
import lnetlab.scenario.yaml.Document;
import lnetlab.scenario.yaml.Place;
import org.jspecify.annotations.Nullable;

/**
 * A command of the scenario on one node. The members of a group share their command's id.
 *
 * @param plan has its number, which is its place among the scenario's commands
 */
public record Command(String id, int node, CommandPlan plan) {
  private static final int MAX_COMMANDS = 100_000;

  public static List<Command> read(
      List<CommandEntry> entries, Place list, Tables tables, TimePlanner times) {
    List<Command> commands = new ArrayList<>();
    Set<String> ids = new HashSet<>();
    for (int index = 0; index < entries.size(); index++) {
      CommandEntry entry = entries.get(index);
      Place place = list.item(entries, index);
      String id = requireNonNullElse(entry.id(), "command-" + (index + 1));
      if (!ids.add(id)) {
        place.get("id").problem("another command already has the id " + Names.quote(id));
      }
      int at = times.read(entry.at(), place.get("at"), TimeSlot.ofCommand(index), 0);
      place.exclusive("at", entry.at(), "at_boot", entry.atBoot());
      Request request = place.get("run").check(entry.run(), CommandLine::parse).orElse(null);
      Yaml.Mapping input = readInput(entry, request, place);
      for (int node : tables.nodes().members(entry.node(), place.get("node"))) {
        commands.add(
            new Command(
                id,
                node,
                new CommandPlan(
                    commands.size(), at, Boolean.TRUE.equals(entry.atBoot()), entry.run(), input)));
        if (request instanceof Request.Later later) {
          warnIfAbsent(later, tables.software().of(node).build().release(), place.get("run"));
        }
      }
      if (commands.size() > MAX_COMMANDS) {
        place.problem("this passes the limit of " + MAX_COMMANDS + " commands");
        break;
      }
    }
    return List.copyOf(commands);
  }

  private static void warnIfAbsent(Request.Later later, Release release, Place place) {
    if (!later.since().isIn(release)) {
      place.warn(
          "the tools of %s lack this, so it does nothing and exits with %d; it came with %s"
              .formatted(release, later.exitWithout(), later.since().firstTag().orElseThrow()));
    }
  }

  private static Yaml.@Nullable Mapping readInput(
      CommandEntry entry, @Nullable Request request, Place place) {
    if (request instanceof Request.Import asked && asked.file() == null && entry.input() == null) {
      place.problem(
          "this import has nothing to read; give its YAML as 'input', or name a file that 'lnetctl export' wrote");
    } else if (request != null && !(request instanceof Request.Import) && entry.input() != null) {
      place.get("input").problem("only 'lnetctl import' reads any");
    }
    return place.get("input").check(entry.input(), Command::parseInput).orElse(null);
  }

  private static Yaml.Mapping parseInput(String text) {
    try {
      Document document = Document.parse("in it, line", text);
      document.open().place().throwIfBad();
      return mappingOf(document.tree());
    } catch (BadInput bad) {
      throw new IllegalArgumentException(bad.getMessage(), bad);
    }
  }

  private static Yaml.Mapping mappingOf(Object tree) {
    if (!(tree instanceof Map<?, ?> map)) {
      throw new IllegalArgumentException(
          "each item of a list must have keys, as in what lnetctl export prints");
    }
    return new Yaml.Mapping(
        map.entrySet().stream()
            .map(entry -> new Yaml.Entry(entry.getKey().toString(), valueOf(entry.getValue())))
            .toList());
  }

  private static Yaml valueOf(Object tree) {
    if (tree instanceof List<?> list) {
      return new Yaml.Sequence(list.stream().map(Command::mappingOf).toList());
    }
    return tree instanceof Map
        ? mappingOf(tree)
        : new Yaml.Text(tree.toString(), Yaml.Quoting.NONE);
  }
}
