package lnetlab.logs.kfilnd;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.kernel.Health;
import lnetlab.kfilnd.Kfilnd;
import lnetlab.kfilnd.KfilndFact;
import lnetlab.kfilnd.KfilndPacket;
import lnetlab.kfilnd.PeerState;
import lnetlab.kfilnd.TnEvent;
import lnetlab.kfilnd.TnState;
import lnetlab.lnd.Tag;
import lnetlab.logs.DriverLog;
import lnetlab.nic.NicFact;
import lnetlab.release.Change;
import lnetlab.release.Release;
import org.jspecify.annotations.Nullable;

/** What the log of one interface, in one boot, must remember to spell its prefixes. */
final class LogPrefixes {
  private static final int PAGE = 4096;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private record PeerEntry(InterfaceId remote, int sessionKey) {}

  final Release release;
  private final DriverLog.Source source;
  private final Map<Integer, Tn> transactions = new HashMap<>();
  private final Map<PeerEntry, KfilndFact.HelloTaken> hellos = new HashMap<>();
  private final Map<PeerEntry, PeerState> peerStates = new HashMap<>();

  LogPrefixes(DriverLog.Source source) {
    this.source = source;
    release = source.release();
  }

  Nid nid() {
    return source.directory().nidOf(source.id());
  }

  /** Whether its lines have the {@code TN} prefix, with the keys. */
  boolean isKeyed() {
    return Change.KEYED_TN_LINES.isIn(release);
  }

  String name(TnEvent event) {
    return event == TnEvent.TAG_TX_OK && !isKeyed() ? "(null)" : "TN_EVENT_" + event;
  }

  Tn allocate(KfilndFact.Allocated made) {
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

  void takeHello(KfilndFact.HelloTaken hello) {
    hellos.put(new PeerEntry(hello.remote(), hello.sessionKey()), hello);
  }

  /** Gives the state that the entry had before. */
  PeerState changePeer(KfilndFact.PeerChanged change) {
    return Objects.requireNonNullElse(
        peerStates.put(new PeerEntry(change.remote(), change.sessionKey()), change.state()),
        PeerState.NEW);
  }

  String peer(InterfaceId remote, int sessionKey) {
    return source.directory().nidOf(remote) + "(" + pointer(~sessionKey) + "):0x0";
  }

  /** Like the kernel's hashed pointers. An odd factor keeps one boot's objects apart. */
  private String pointer(int object) {
    int salt =
        (int) (((((long) source.id().bits() << 20) + source.boot() + 1) * GOLDEN_RATIO) >>> 32);
    return "00000000" + HexFormat.of().toHexDigits((salt + object) * (int) GOLDEN_RATIO);
  }

  static int fragments(int size) {
    return (size + PAGE - 1) / PAGE;
  }

  /** A live transaction. */
  final class Tn {
    final KfilndFact.Allocated made;
    final String id;
    TnState state = TnState.IDLE;
    int status;
    Health health = Health.OK;
    boolean timedOut;
    KfilndFact.@Nullable Answering answer;

    private Tn(KfilndFact.Allocated made) {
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
      KfilndFact.HelloTaken hello = hello();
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

    private KfilndFact.@Nullable HelloTaken hello() {
      return hellos.get(new PeerEntry(made.remote(), made.sessionKey()));
    }

    private String address() {
      KfilndFact.HelloTaken hello = hello();
      long endpoint = answer != null ? answer.endpoint() : hello == null ? 0 : hello.endpoint();
      return "0x" + Long.toHexString(endpoint << Kfilnd.ENDPOINT_SHIFT);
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
      Nid remote = source.directory().nidOf(made.remote());
      String to =
          " to peer "
              + (Change.PEER_NID_IN_POSTS.isIn(release)
                  ? remote + "(" + address() + ")"
                  : address());
      String key = Tag.format(Tag.mrKey(posted.tag()));
      String text =
          switch ((KfilndPacket) posted.packet()) {
            case TAGGED_SEND -> "tagged send of with tag " + key + to;
            case WRITE, READ ->
                posted.packet()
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
      boolean oddTitle = isKeyed() && posted.packet() == KfilndPacket.WRITE;
      return endpoint()
          + " "
          + (oddTitle ? "TN ID " + id + ":" : title())
          + " Posted "
          + text
          + ": rc=0";
    }
  }
}
