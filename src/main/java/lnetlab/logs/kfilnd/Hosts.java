package lnetlab.logs.kfilnd;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import lnetlab.core.address.Nid;
import lnetlab.kernel.Health;
import lnetlab.kfilnd.StateTable;
import lnetlab.logs.LogLine;
import lnetlab.release.Build;
import lnetlab.release.Release;
import org.jspecify.annotations.Nullable;

/**
 * What the logs tell of each node as a whole: its release, its hellos, and how far its log goes.
 */
final class Hosts {
  private static final class Host {
    long lastLogged;
    boolean keyed;
    boolean namesPeers;
    boolean keyFirst;
    boolean oldest;
  }

  final Hellos hellos = new Hellos();

  private final Map<Nid, Host> hosts = new HashMap<>();
  private final @Nullable Release stated;

  Hosts(@Nullable Release stated) {
    this.stated = stated;
  }

  void observe(LogLine line, Statement.Subject subject, Statement.Detail detail) {
    Host host = hosts.computeIfAbsent(subject.local(), unused -> new Host());
    if (detail instanceof Statement.Handling step) {
      hellos.take(line.time(), subject, step.event());
    }
    host.lastLogged = line.time();
    host.keyed |= subject.keyed();
    host.namesPeers |= detail instanceof Statement.SendPosted send && send.namesPeer();
    host.oldest |=
        detail instanceof Statement.HealthSet set && set.health() == Health.REMOTE_TIMEOUT.number();
    host.oldest |=
        detail instanceof Statement.Invalid invalid
            && StateTable.allows(Build.of(Release.V2_15_60), invalid.state(), invalid.event());
  }

  /** The function that allocates was renamed when it began to take the key first. */
  void observe(Statement.Allocated allocated, String function) {
    hosts.computeIfAbsent(allocated.local(), unused -> new Host()).keyFirst |=
        function.equals("kfilnd_tn_alloc_common");
  }

  boolean loggedSince(Nid nid, long time) {
    Host host = hosts.get(nid);
    return host != null && host.lastLogged >= time;
  }

  /** The release that was stated, or else the one whose lines look like this node's. */
  Release releaseOf(Nid nid) {
    Host host = hosts.getOrDefault(nid, new Host());
    if (stated != null) {
      return stated;
    } else if (host.keyed) {
      return host.namesPeers ? Release.V2_17_0 : Release.V2_16_0;
    } else if (host.keyFirst) {
      return Release.V2_15_61;
    }
    return host.oldest ? Release.V2_15_57 : Release.V2_15_60;
  }

  Map<String, Release> releases() {
    Map<String, Release> releases = new TreeMap<>();
    hosts.keySet().forEach(nid -> releases.put(nid.toString(), releaseOf(nid)));
    return releases;
  }
}
