package lnetlab.app.lnetctl;

import java.util.List;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.kernel.Health;
import lnetlab.lnd.Header;
import lnetlab.lnd.Tunables;
import lnetlab.lnet.NetOptions;
import lnetlab.lnet.NidPattern;
import lnetlab.release.Change;
import lnetlab.rpc.FileParameter;
import org.jspecify.annotations.Nullable;

/** What a command line asks for. A number that was not given is {@link #UNSET}. */
public sealed interface Request {
  int UNSET = -1;

  /** A request about this node's interfaces. */
  sealed interface OfNets extends Request {}

  /** A request about peers. */
  sealed interface OfPeers extends Request {}

  /** A request about routes. */
  sealed interface OfRoutes extends Request {}

  /** A request about selection policies. */
  sealed interface OfPolicies extends Request {}

  /** A request about drop or delay rules. */
  sealed interface OfRules extends Request {
    RuleKind kind();
  }

  /** A request about counters or recovery queues. */
  sealed interface OfCounts extends Request {}

  /** A request that asks other nodes, and so takes time. */
  sealed interface OfTargets extends Request {
    List<Nid> nids();
  }

  /** A request that {@code lctl} answers with a table. */
  sealed interface OfTables extends Request {}

  /** A request that older tools lack. They do nothing, and exit with this code. */
  record Later(Change since, int exitWithout, Request request) implements Request {
    static Request command(Change since, Request request) {
      return new Later(since, 255, request);
    }

    /** The tools take an option that they do not know for no error. */
    static Request option(boolean given, Change since, Request request) {
      return given ? new Later(since, 0, request) : request;
    }
  }

  /** Some of a node's interfaces. Each part that is given must match. */
  record Interfaces(@Nullable Net net, List<String> devices, @Nullable Nid nid) {}

  record NetAdd(Interfaces which, Tunables tunables, NetOptions options) implements OfNets {}

  /** Sets {@code conns_per_peer} on one interface, or with no NID on all. */
  record NetConns(@Nullable Nid nid, int count) implements OfNets {}

  record NetDel(Interfaces which) implements OfNets {}

  record NetShow(@Nullable Net net, int verbosity) implements OfNets {}

  /** Sets the health of one interface, or with no NID of all. */
  record NetHealth(@Nullable Nid nid, int health) implements OfNets {}

  /** Sets the timeout of a net's driver. With 0, it follows LNet's parameters. */
  record NetTimeout(Net net, int seconds) implements OfNets {}

  record ListNids(boolean all) implements OfNets {}

  record PeerAdd(Nid primary, List<Nid> nids, boolean multiRail, boolean locked)
      implements OfPeers {}

  record PeerDel(Nid primary, List<Nid> nids, boolean force) implements OfPeers {}

  record PeerShow(List<Nid> nids, int verbosity) implements OfPeers {}

  record PeerList() implements OfPeers {}

  /** Sets the health of one peer NI, or with no NID of all. */
  record PeerHealth(@Nullable Nid nid, int health) implements OfPeers {}

  record PeerState(@Nullable Nid nid, boolean up) implements OfPeers {}

  /** It only writes to the kernel's log. */
  record PeerDebug(Nid nid) implements OfPeers {}

  record RouteAdd(Net net, List<Nid> gateways, int hops, int priority, int sensitivity)
      implements OfRoutes {}

  record RouteDel(Net net, List<Nid> gateways) implements OfRoutes {}

  record RouteShow(@Nullable Net net, List<Nid> gateways, int hops, int priority, boolean verbose)
      implements OfRoutes {}

  record RoutingShow() implements OfRoutes {}

  record UdspAdd(
      @Nullable NidExpression source,
      @Nullable NidExpression destination,
      @Nullable NidExpression router,
      int priority,
      int index)
      implements OfPolicies {}

  record UdspDel(int index) implements OfPolicies {}

  record UdspShow(int index) implements OfPolicies {}

  /** The two kinds of fault rule. */
  enum RuleKind {
    DROP,
    DELAY
  }

  /** One NID, all NIDs of a net, or with neither any NID. */
  record Side(@Nullable Net net, @Nullable Nid nid) implements NidPattern {
    static final Side ANY = new Side(null, null);

    static Side parse(String text) {
      if (text.equals("*") || text.equals("*@*")) {
        return ANY;
      }
      if (text.startsWith("*@") || !text.contains("@")) {
        return new Side(Net.parse(text.substring(text.indexOf('@') + 1)), null);
      }
      Nid nid = Nid.parse(text);
      return new Side(nid.net(), nid);
    }

    @Override
    public boolean matches(Nid other) {
      return nid != null ? nid.equals(other) : net == null || net.bits() == other.netBits();
    }

    @Override
    public boolean namesNets() {
      return nid == null;
    }

    @Override
    public String toString() {
      return nid != null ? nid.toString() : net == null ? "*" : "*@" + net;
    }
  }

  /**
   * Empty {@code types} or {@code portals} match all. One of {@code rate} and {@code interval} is
   * 0.
   */
  record RuleAdd(
      RuleKind kind,
      Side source,
      Side destination,
      List<Header.Type> types,
      List<Integer> portals,
      int rate,
      int interval,
      int latency,
      List<Health> errors)
      implements OfRules {}

  record RuleDel(RuleKind kind, Side source, Side destination) implements OfRules {}

  record RuleShow(RuleKind kind, boolean plain) implements OfRules {}

  record RuleReset(RuleKind kind) implements OfRules {}

  record SetTunable(Tunable tunable, int value) implements Request {}

  record GlobalShow() implements Request {}

  record StatsShow() implements OfCounts {}

  record StatsReset() implements OfCounts {}

  record RecoveryShow(boolean local) implements OfCounts {}

  record Export(boolean backup, @Nullable String file) implements Request {}

  /** The verb is {@code add}, {@code del} or {@code show}. With no file, it reads its input. */
  record Import(String verb, @Nullable String file) implements Request {}

  /** With {@code all}, LNet starts with its interfaces and routes. */
  record Configure(boolean all) implements Request {}

  record Unconfigure() implements Request {}

  /**
   * It may write {@code fail_loc}, {@code fail_val} and Lustre's parameters, and prints the
   * settings again.
   */
  record SetParam(
      @Nullable Integer word,
      @Nullable Integer value,
      List<FileParameter.Setting> files,
      List<String> echo)
      implements Request {}

  record GetParam(List<String> names, boolean named) implements OfTables {}

  /** The same for what belongs to the RPC layer. */
  record GetFileParam(List<String> names, boolean named) implements Request {}

  record ShowRoute() implements OfTables {}

  record WhichNid(List<Nid> nids) implements OfTables {}

  /** The peers that a net's first interface is connected to, or each of its connections. */
  record Connections(Net net, boolean each) implements Request {}

  /** Pings each NID in turn. {@code plain} is for {@code lctl}, which prints no YAML. */
  record Ping(List<Nid> nids, @Nullable Nid source, int timeoutSeconds, boolean plain)
      implements OfTargets {}

  record Discover(List<Nid> nids, boolean force) implements OfTargets {}
}
