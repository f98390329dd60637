package lnetlab.scenario;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import lnetlab.app.lnetctl.CommandLine;
import lnetlab.app.lnetctl.CommandPlan;
import lnetlab.io.Field;
import lnetlab.io.Names;

/**
 * A command of the scenario on one node. The members of a group share their command's id.
 *
 * @param plan has its number, which is its place in {@link Scenario#commands}
 */
public record Command(String id, int node, CommandPlan plan) {
  private static final int MAX_COMMANDS = 100_000;

  static List<Command> read(Field list, NodeTable nodes, TimeReader times) {
    List<Command> commands = new ArrayList<>();
    Set<String> ids = new HashSet<>();
    List<Field> entries = list.items();
    for (int index = 0; index < entries.size(); index++) {
      Field field = entries.get(index).allowing("id", "at", "node", "run");
      String id = field.get("id").name("command-" + (index + 1));
      if (!ids.add(id)) {
        field.get("id").problem("another command already has the id " + Names.quote(id));
      }
      int at = times.read(field.get("at"), TimeSlot.ofCommand(index), 0);
      String line = field.required("run", "lnetctl net show").parse(Command::checked).orElse("");
      for (int node : nodes.readMembers(field.required("node", "client"))) {
        commands.add(new Command(id, node, new CommandPlan(commands.size(), at, line)));
      }
      if (commands.size() > MAX_COMMANDS) {
        field.problem("this passes the limit of " + MAX_COMMANDS + " commands");
        break;
      }
    }
    return List.copyOf(commands);
  }

  private static String checked(String line) {
    CommandLine.parse(line);
    return line;
  }
}
