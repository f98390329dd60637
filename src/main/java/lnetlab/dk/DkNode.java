package lnetlab.dk;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import lnetlab.input.Names;
import lnetlab.kernel.Health;
import lnetlab.kfilnd.DriverFact;
import lnetlab.kfilnd.PeerState;
import lnetlab.kfilnd.Release;
import lnetlab.kfilnd.TnEvent;
import lnetlab.kfilnd.TnState;
import lnetlab.nic.NicFact;
import lnetlab.nic.Tag;
import lnetlab.packet.Nid;
import lnetlab.packet.PacketKind;
import lnetlab.scenario.NodeTable;
import org.jspecify.annotations.Nullable;

/** What the log of one node, in one boot, must remember to spell its prefixes. */
final class DkNode {
  private static final int PAGE = 4096;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private record PeerEntry(int remote, int sessionKey) {}

  final Release release;
  private final NodeTable table;
  private final int node;
  private final int boot;
  private final Map<Integer, Tn> transactions = new HashMap<>();
  private final Map<PeerEntry, DriverFact.HelloTaken> hellos = new HashMap<>();
  private final Map<PeerEntry, PeerState> peerStates = new HashMap<>();

  DkNode(NodeTable table, int node, int boot, Release release) {
    this.table = table;
    this.node = node;
    this.boot = boot;
    this.release = release;
  }

  Nid nid() {
    return table.nid(node);
  }

  /** Whether its lines have the {@code TN} prefix, with the keys. */
  boolean isKeyed() {
    return release.isAtLeast(Release.V2_16_0);
  }

  String name(TnEvent event) {
    return event == TnEvent.TAG_TX_OK && !isKeyed() ? "(null)" : "TN_EVENT_" + event;
  }

  Tn allocate(DriverFact.Allocated made) {
    Tn tn = new Tn(made);
    transactions.put(made.tn(), tn);
    return tn;
  }

  @Nullable Tn find(int number) {
    return transactions.get(number);
  }

  void free(int number) {
    transactions.remove(number);
  }

  void takeHello(DriverFact.HelloTaken hello) {
    hellos.put(new PeerEntry(hello.remote(), hello.sessionKey()), hello);
  }

  /** Gives the state that the entry had before. */
  PeerState changePeer(DriverFact.PeerChanged change) {
    return Objects.requireNonNullElse(
        peerStates.put(new PeerEntry(change.remote(), change.sessionKey()), change.state()),
        PeerState.NEW);
  }

  String peer(int remote, int sessionKey) {
    return table.nid(remote) + "(" + pointer(~sessionKey) + "):0x0";
  }

  /** Like the kernel's hashed pointers. An odd factor keeps one boot's objects apart. */
  private String pointer(int object) {
    int salt = (int) (((((long) node << 20) + boot + 1) * GOLDEN_RATIO) >>> 32);
    return "00000000" + HexFormat.of().toHexDigits((salt + object) * (int) GOLDEN_RATIO);
  }

  static int fragments(int size) {
    return (size + PAGE - 1) / PAGE;
  }

  /** A live transaction. */
  final class Tn {
    final DriverFact.Allocated made;
    final String id;
    TnState state = TnState.IDLE;
    int status;
    Health health = Health.OK;
    boolean timedOut;
    DriverFact.@Nullable Answering answer;

    private Tn(DriverFact.Allocated made) {
      this.made = made;
      id = pointer(made.tn());
    }

    String endpoint() {
      return nid() + ":" + made.endpoint();
    }

    private String title() {
      return (isKeyed() ? "TN " : "Transaction ID ") + id + ":";
    }

    String errorPrefix() {
      return title()
          + " "
          + endpoint()
          + (made.initiator() ? " -> " : " <- ")
          + peer(made.remote(), made.sessionKey());
    }

    String debugPrefix() {
      if (!isKeyed()) {
        return "KFILND_MSG_" + (made.initiator() ? made.type() : "INVALID") + " " + errorPrefix();
      }
      DriverFact.HelloTaken hello = hello();
      return "KFILND_MSG_"
          + made.type()
          + " "
          + errorPrefix()
          + " lsk "
          + made.sessionKey()
          + " rsk "
          + (hello == null ? 0 : hello.remoteSessionKey())
          + " tsk "
          + (answer == null ? 0 : answer.sessionKey())
          + " trmk "
          + (answer == null ? 0 : answer.mrKey())
          + " tmk "
          + made.mrKey()
          + " trr "
          + (answer == null ? made.endpoint() : answer.endpoint())
          + " tta "
          + address();
    }

    private DriverFact.@Nullable HelloTaken hello() {
      return hellos.get(new PeerEntry(made.remote(), made.sessionKey()));
    }

    private String address() {
      DriverFact.HelloTaken hello = hello();
      long endpoint = answer != null ? answer.endpoint() : hello == null ? 0 : hello.endpoint();
      return "0x" + Long.toHexString(endpoint << StatementParser.ENDPOINT_SHIFT);
    }

    String receiveText(NicFact.ReceivePosted posted) {
      return endpoint()
          + " "
          + title()
          + " Posted tagged recv of "
          + made.size()
          + " bytes ("
          + fragments(made.size())
          + " frags) with tag "
          + Tag.format(posted.tag())
          + ": rc=0";
    }

    String postText(NicFact.PacketPosted posted) {
      Nid remote = table.nid(made.remote());
      String to =
          " to peer "
              + (release.isAtLeast(Release.V2_17_0) ? remote + "(" + address() + ")" : address());
      String key = Tag.format(Tag.mrKey(posted.tag()));
      String text =
          switch (posted.packet()) {
            case TAGGED_SEND -> "tagged send of with tag " + key + to;
            case WRITE, READ ->
                Names.of(posted.packet())
                    + " of "
                    + posted.size()
                    + " bytes in "
                    + fragments(posted.size())
                    + " frags "
                    + (isKeyed()
                        ? "kp "
                            + remote
                            + "("
                            + pointer(~made.sessionKey())
                            + ") rma_iov.key "
                            + Integer.toUnsignedString(posted.tag())
                        : "with key " + key + to);
            default -> "send of " + posted.size() + " bytes" + to;
          };
      boolean oddTitle = isKeyed() && posted.packet() == PacketKind.WRITE;
      return endpoint()
          + " "
          + (oddTitle ? "TN ID " + id + ":" : title())
          + " Posted "
          + text
          + ": rc=0";
    }
  }
}
