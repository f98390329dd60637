package lnetlab.app.lnetctl;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Nid;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.Health;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.LocalNi;
import lnetlab.lnet.PeerFlag;
import lnetlab.lnet.PeerNi;
import lnetlab.lnet.PingInfo;
import lnetlab.release.Change;

/** A {@code ping} or {@code discover} that is under way. It asks its NIDs one after another. */
final class Probe implements State {
  /** What one NID gave: a peer if the status is 0. */
  private record Found(Nid target, int status, Nid primary, boolean multiRail, List<Nid> nids) {}

  /** The kernel waits this long at most. */
  private static final int LONGEST_WAIT_SECONDS = 180;

  private final Request.OfTargets request;
  private final List<Found> found = new ArrayList<>();
  private List<Nid> listed = List.of();

  Probe(Request.OfTargets request) {
    this.request = request;
  }

  /** Whether there was another NID to ask. LNet then ends the buffer when it knows more. */
  boolean askNext(Lnet lnet, long now, Buffer buffer) {
    while (!isDone() && target().equals(NetCommands.LOOPBACK)) {
      found.add(
          new Found(
              target(), 0, target(), false, lnet.interfaces().stream().map(LocalNi::nid).toList()));
    }
    if (isDone()) {
      return false;
    }
    listed = List.of();
    if (request instanceof Request.Ping ping) {
      lnet.control()
          .ping(target(), ping.source(), now + patience(ping, lnet) * Time.SECOND, buffer);
    } else {
      lnet.control().discover(target(), ((Request.Discover) request).force(), buffer);
    }
    return true;
  }

  /** The tools' own default is 1 s, which they do not pass on over Netlink. */
  private static int patience(Request.Ping ping, Lnet lnet) {
    int seconds = ping.timeoutSeconds() == Request.UNSET ? 1 : ping.timeoutSeconds();
    boolean passed = seconds > (isOverNetlink(ping, lnet) ? 1 : 0);
    return passed ? Math.min(seconds, LONGEST_WAIT_SECONDS) : LONGEST_WAIT_SECONDS;
  }

  private static boolean isOverNetlink(Request.OfTargets request, Lnet lnet) {
    return lnet.has(
        request instanceof Request.Ping ping && ping.plain()
            ? Change.NETLINK_LCTL_PING
            : Change.NETLINK_TOOLS);
  }

  private boolean isDone() {
    return found.size() == request.nids().size();
  }

  private Nid target() {
    return request.nids().get(found.size());
  }

  void onInfo(PingInfo info) {
    listed = info.entries().stream().map(PingInfo.Entry::nid).toList();
  }

  /**
   * A ping whose buffer is unlinked with no reply has no error of its own, and reports {@code EIO}.
   */
  void onEnded(Lnet lnet, int status, Health health) {
    boolean pinged = request instanceof Request.Ping;
    boolean unanswered =
        pinged
            && (status == 0
                ? listed.isEmpty()
                : status == Errno.ETIMEDOUT.status() && health == Health.REMOTE_TIMEOUT);
    PeerNi known = lnet.peers().find(target());
    List<Nid> nids =
        pinged || known == null ? listed : known.peer().nis().stream().map(PeerNi::nid).toList();
    found.add(
        new Found(
            target(),
            unanswered
                ? Errno.EIO.status()
                : !pinged && known == null && status == 0 ? Errno.ENOENT.status() : status,
            known == null ? target() : known.peer().primary(),
            known != null && known.peer().is(PeerFlag.MULTI_RAIL),
            nids));
  }

  Answer answer(Lnet lnet) {
    boolean netlink = isOverNetlink(request, lnet);
    if (request instanceof Request.Ping ping && ping.plain()) {
      return plain(found.get(0), netlink);
    }
    String verb = request instanceof Request.Ping ? "ping" : "discover";
    List<Keys> peers = new ArrayList<>();
    List<Keys> failures = new ArrayList<>();
    for (Found one : found) {
      if (one.status() == 0) {
        peers.add(
            new Keys()
                .put("primary nid", one.primary())
                .put("Multi-Rail", one.multiRail())
                .put(
                    netlink ? "peer_ni" : "peer ni",
                    one.nids().stream().map(nid -> new Keys().put("nid", nid)).toList()));
      } else if (!netlink) {
        failures.add(
            new Keys().put(verb, new Keys().put("errno", -1).put("descr", failure(verb, one))));
      } else {
        failures.add(
            new Keys()
                .put(verb, new Yaml.Nothing())
                .put("errno", one.status())
                .put("descr", new Yaml.Text(failure(verb, one), Yaml.Quoting.TAGGED)));
      }
    }
    Layout layout = netlink ? Layout.NARROW : Layout.CLASSIC;
    return Answer.listing(layout, verb, peers)
        .then(Answer.listing(layout, "manage", failures))
        .exiting(failures.isEmpty() ? 0 : -1);
  }

  private static Answer plain(Found one, boolean netlink) {
    return one.status() == 0
        ? Answer.plain(
            Stream.concat(Stream.of(NetCommands.LOOPBACK), one.nids().stream())
                .map(nid -> (netlink && !nid.equals(NetCommands.LOOPBACK) ? "" : "12345-") + nid)
                .toList())
        : Answer.plain(List.of(failure("ping", one))).exiting(netlink ? -one.status() : 1);
  }

  private static String failure(String verb, Found one) {
    return "failed to " + verb + " " + one.target() + ": " + Errors.textOf(one.status());
  }
}
