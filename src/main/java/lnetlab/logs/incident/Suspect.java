package lnetlab.logs.incident;

import java.util.List;
import lnetlab.io.Names;

/** Where a fault may lie, as seen from the node that logged it. */
public enum Suspect {
  NETWORK,
  THIS_NODE,
  OTHER_NODE,
  STORAGE,
  CONFIGURATION;

  /** Such as {@code the other node or the network}. */
  public static String list(List<Suspect> suspects) {
    List<String> names =
        suspects.stream()
            .map(each -> (each == THIS_NODE ? "" : "the ") + Names.of(each).replace('-', ' '))
            .toList();
    return names.size() < 2
        ? String.join("", names)
        : String.join(", ", names.subList(0, names.size() - 1))
            + " or "
            + names.get(names.size() - 1);
  }
}
