package lnetlab.scenario.plan;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import lnetlab.app.lnetctl.CommandPlan;
import lnetlab.io.Names;
import lnetlab.scenario.spec.CommandEntry;
import lnetlab.scenario.yaml.Place;

/**
 * A command of the scenario on one node. The members of a group share their command's id.
 *
 * @param plan has its number, which is its place among the scenario's commands
 */
public record Command(String id, int node, CommandPlan plan) {
  private static final int MAX_COMMANDS = 100_000;

  public static List<Command> read(
      List<CommandEntry> entries, Place list, NodeTable nodes, TimePlanner times) {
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
      for (int node : nodes.members(entry.node(), place.get("node"))) {
        commands.add(new Command(id, node, new CommandPlan(commands.size(), at, entry.run())));
      }
      if (commands.size() > MAX_COMMANDS) {
        place.problem("this passes the limit of " + MAX_COMMANDS + " commands");
        break;
      }
    }
    return List.copyOf(commands);
  }
}
