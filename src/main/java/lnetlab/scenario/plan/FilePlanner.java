package lnetlab.scenario.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.Nid;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Time;
import lnetlab.io.Names;
import lnetlab.rpc.FileParameter;
import lnetlab.rpc.FilePlan;
import lnetlab.scenario.spec.FilesSpec;
import lnetlab.scenario.yaml.Place;

/** Works out each node's mounts and targets from the file I/O of a scenario. */
public final class FilePlanner {
  private final NodeTable nodes;
  private final OpTable ops;
  private final FilesSpec spec;
  private final List<FileParameter.Setting> settings;
  private final Map<Integer, List<FilePlan.Mount>> mounts = new HashMap<>();
  private final Map<Integer, List<FilePlan.Target>> targets = new HashMap<>();
  private final FilePlan idle;

  public FilePlanner(Tables tables, FilesSpec spec, Place place) {
    nodes = tables.nodes();
    ops = tables.ops();
    this.spec = spec;
    place.exclusive("resends", spec.resends(), "resend_count", spec.resendCount());
    settings =
        Stream.of(FileParameter.values())
            .flatMap(each -> read(each, place.get(each.toString())).stream())
            .toList();
    idle = new FilePlan(settings, spec.diskDelayOrUsual(), List.of(), List.of());
    int mds = spec.mds().isEmpty() ? -1 : nodes.one(spec.mds(), place.get("mds"));
    Map<Integer, List<OpTable.Source>> byServer =
        ops.sources().stream()
            .filter(source -> source.plan().file() != null)
            .collect(
                Collectors.groupingBy(
                    source -> source.plan().target(), TreeMap::new, Collectors.toList()));
    int index = 0;
    for (List<OpTable.Source> sources : byServer.values()) {
      addTarget(index++, sources, mds, place.get("mds"));
    }
  }

  private Optional<FileParameter.Setting> read(FileParameter parameter, Place place) {
    Object given = spec.valueOf(parameter);
    if (given instanceof Long time) {
      long seconds = Math.min(parameter.most(), (time + Time.SECOND - 1) / Time.SECOND);
      if (seconds * Time.SECOND != time) {
        place.warn(
            "Lustre takes whole seconds, up to %d, so this counts as %d"
                .formatted(parameter.most(), seconds));
      }
      return Optional.of(new FileParameter.Setting(parameter, (int) seconds));
    }
    return Optional.ofNullable(given)
        .map(
            value ->
                new FileParameter.Setting(
                    parameter, value instanceof Boolean on ? (on ? 1 : 0) : (Integer) value));
  }

  private void addTarget(int index, List<OpTable.Source> sources, int mds, Place place) {
    List<Integer> servers = ops.serversOf(sources.get(0).plan());
    int home = servers.get(0);
    Map<Integer, FilePlan.Mount> byClient = new TreeMap<>();
    // The first stream that has mounted says how its client reaches the target.
    for (OpTable.Source source :
        sources.stream().sorted(Comparator.comparing(each -> !isMounted(each))).toList()) {
      StreamPlan.Addressing addressing = source.plan().addressing();
      byClient.computeIfAbsent(
          source.initiator(),
          client ->
              new FilePlan.Mount(
                  home,
                  index,
                  servers,
                  nidsOf(servers, client, requireNonNullElse(addressing.to(), nodes.nid(home))),
                  addressing.source(),
                  isMounted(source),
                  client == mds ? FilePlan.Use.BOTH : FilePlan.Use.IO));
    }
    int idleMds = byClient.containsKey(mds) ? -1 : mds;
    if (mds >= 0 && !servers.contains(mds) && sources.stream().anyMatch(FilePlanner::isMounted)) {
      Nid nid = nodes.nidFacing(home, mds).orElse(nodes.nid(home));
      if (!nodes.canReach(mds, home, nid)) {
        place.problem(
            "%s has no way to %s; name a node on its net, or leave 'mds' out"
                .formatted(Names.quote(nodes.name(mds)), Names.quote(nodes.name(home))));
      }
      byClient.putIfAbsent(
          mds,
          new FilePlan.Mount(
              home, index, servers, nidsOf(servers, mds, nid), null, true, FilePlan.Use.HEARTBEAT));
    }
    byClient.forEach(
        (client, mount) -> mounts.computeIfAbsent(client, unused -> new ArrayList<>()).add(mount));
    List<Integer> mounted =
        byClient.keySet().stream()
            .filter(client -> requireNonNull(byClient.get(client)).atStart())
            .toList();
    FilePlan.Target target =
        new FilePlan.Target(
            index,
            servers,
            List.copyOf(byClient.keySet()),
            mounted,
            mounted.isEmpty() ? sources.get(0).plan().at() : NamedTimes.NONE,
            mds < 0 || servers.contains(mds) || mounted.isEmpty(),
            idleMds);
    servers.forEach(
        server -> targets.computeIfAbsent(server, unused -> new ArrayList<>()).add(target));
  }

  private static boolean isMounted(OpTable.Source source) {
    return requireNonNull(source.plan().file()).mounted();
  }

  /** A partner is addressed on the same net as the first server, if it is on that net too. */
  private List<Nid> nidsOf(List<Integer> servers, int client, Nid first) {
    return Stream.concat(
            Stream.of(first),
            servers.stream()
                .skip(1)
                .map(
                    server ->
                        nodes.nids(server).stream()
                            .filter(first::sharesNetWith)
                            .findFirst()
                            .or(() -> nodes.nidFacing(server, client))
                            .orElse(nodes.nid(server))))
        .toList();
  }

  public FilePlan of(int node) {
    return mounts.containsKey(node) || targets.containsKey(node)
        ? new FilePlan(
            settings,
            idle.diskDelay(),
            List.copyOf(mounts.getOrDefault(node, List.of())),
            List.copyOf(targets.getOrDefault(node, List.of())))
        : idle;
  }
}
