package lnetlab.logs.kfilnd;

import static lnetlab.logs.kfilnd.Statement.UNKNOWN;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import lnetlab.core.address.Nid;
import lnetlab.kfilnd.Kfilnd;
import lnetlab.kfilnd.KfilndPacket;
import lnetlab.kfilnd.MessageType;
import lnetlab.kfilnd.TnEvent;
import lnetlab.kfilnd.TnState;
import lnetlab.logs.LogPrefix;
import org.jspecify.annotations.Nullable;

/** Reads kfilnd's messages word by word, so that the time taken is linear in their length. */
final class StatementParser {
  private static final String STATE_FUNCTION = "kfilnd_tn_state_";
  private static final String TYPE = "KFILND_MSG_";
  private static final int MOST_NIDS_CACHED = 10_000;

  private final Map<String, Nid> nids = new HashMap<>();

  /** Null for a line that is cut short or garbled. */
  @Nullable Statement parse(LogPrefix envelope) {
    List<String> words = words(envelope.text());
    try {
      int id = idIndex(words);
      if (id < 0
          && envelope.function().startsWith("kfilnd_tn_alloc")
          && words.contains("allocated")) {
        return new Statement(
            envelope.function(), null, new Statement.Allocated(nid(before(word(words, 0), ':'))));
      } else if (id < 0) {
        return new Statement(envelope.function(), null, Statement.Plain.OTHER);
      }
      boolean directed = word(words, id + 2).equals("->") || word(words, id + 2).equals("<-");
      int body = directed ? id + 4 : id + 1;
      while (directed && isKeyName(word(words, body))) {
        body += 2;
      }
      return new Statement(
          envelope.function(),
          subject(words, id, directed),
          detail(envelope.function(), words.subList(Math.min(body, words.size()), words.size())));
    } catch (IllegalArgumentException garbled) {
      return null;
    }
  }

  private static List<String> words(String text) {
    List<String> words = new ArrayList<>(32);
    for (int start = 0; start < text.length(); ) {
      int space = text.indexOf(' ', start);
      int end = space < 0 ? text.length() : space;
      if (end > start) {
        words.add(text.substring(start, end));
      }
      start = end + 1;
    }
    return words;
  }

  /** The id ends in a colon, which tells it from the key in "Transaction ID 4 allocated". */
  private static int idIndex(List<String> words) {
    for (int i = 0; i < 2; i++) {
      if (word(words, i).equals("TN") || word(words, i).equals("Transaction")) {
        int id = word(words, i + 1).equals("ID") ? i + 2 : i + 1;
        return word(words, id).endsWith(":") ? id : -1;
      }
    }
    return -1;
  }

  private static boolean isKeyName(String word) {
    return switch (word) {
      case "lsk", "rsk", "tsk", "trmk", "tmk", "trr", "tta" -> true;
      default -> false;
    };
  }

  private Statement.Subject subject(List<String> words, int id, boolean directed) {
    String local = word(words, directed ? id + 1 : 0);
    boolean initiator = word(words, id + 2).equals("->");
    String first = word(words, 0);
    int mrKey = numberAfter(words, initiator ? "tmk" : "trmk");
    int sessionKey = numberAfter(words, initiator ? "lsk" : "tsk");
    return new Statement.Subject(
        nid(before(local, ':')),
        Integer.parseInt(local.substring(local.indexOf(':') + 1)),
        before(word(words, id), ':'),
        directed ? nid(before(word(words, id + 3), '(')) : null,
        initiator,
        first.startsWith(TYPE) && !first.endsWith("INVALID") ? type(first) : null,
        words.subList(0, id).contains("TN"),
        sessionKey == 0 ? UNKNOWN : sessionKey,
        mrKey == 0 ? UNKNOWN : mrKey,
        // A target prints its own endpoint there until it has taken the request's keys.
        mrKey > 0 ? numberAfter(words, "trr") : UNKNOWN);
  }

  private static Statement.Detail detail(String function, List<String> body) {
    String first = word(body, 0);
    String second = word(body, 1);
    if (second.equals("event") && word(body, 2).equals("status")) {
      return new Statement.Handling(
          stateOf(function), event(first), Integer.parseInt(word(body, 3)));
    } else if (first.equals("Invalid") && word(body, 2).equals("event")) {
      return new Statement.Invalid(stateOf(function), event(second));
    } else if (second.equals("->")) {
      return change(body);
    } else if (first.startsWith(TYPE) && second.equals("in")) {
      return new Statement.Sized(type(first), Integer.parseInt(word(body, 2)));
    } else if (first.equals("Posted")) {
      return post(body);
    } else if (first.equals("Transaction") && second.equals("freed")) {
      return Statement.Plain.FREED;
    }
    return first.equals("Bulk") && word(body, 2).equals("timeout")
        ? Statement.Plain.TIMED_OUT
        : Statement.Plain.OTHER;
  }

  private static Statement.Detail change(List<String> body) {
    return switch (word(body, 3)) {
      case "state" -> new Statement.Moved(state(word(body, 0)), state(word(body, 2)));
      case "status" -> new Statement.StatusSet(Integer.parseInt(word(body, 2)));
      case "health" -> new Statement.HealthSet(Integer.parseInt(word(body, 2)));
      default -> Statement.Plain.OTHER;
    };
  }

  private static Statement.Detail post(List<String> body) {
    String peer = after(body, "peer");
    String what = word(body, 1);
    if (what.equals("send")) {
      return new Statement.SendPosted(peer.contains("@"));
    }
    int tag = (int) unsigned(after(body, "tag") + after(body, "key") + after(body, "rma_iov.key"));
    if (word(body, 2).equals("recv")) {
      return new Statement.ReceivePosted(tag);
    }
    return new Statement.ResponsePosted(
        what.equals("write")
            ? KfilndPacket.WRITE
            : what.equals("read") ? KfilndPacket.READ : KfilndPacket.TAGGED_SEND,
        tag,
        peer.isEmpty()
            ? UNKNOWN
            : (int) (unsigned(peer.substring(peer.indexOf('(') + 1)) >>> Kfilnd.ENDPOINT_SHIFT));
  }

  private static long unsigned(String word) {
    String digits = before(before(word, ':'), ')');
    return digits.startsWith("0x")
        ? Long.parseUnsignedLong(digits.substring(2), 16)
        : Long.parseUnsignedLong(digits);
  }

  private static TnState stateOf(String function) {
    return TnState.valueOf(function.replace(STATE_FUNCTION, "").toUpperCase(Locale.ROOT));
  }

  private static TnState state(String word) {
    return TnState.valueOf(word.replace("TN_STATE_", ""));
  }

  /** Before 2.16.0 the driver has no name for TAG_TX_OK. */
  private static TnEvent event(String word) {
    return word.equals("(null)")
        ? TnEvent.TAG_TX_OK
        : TnEvent.valueOf(word.replace("TN_EVENT_", ""));
  }

  private static MessageType type(String word) {
    return MessageType.valueOf(word.substring(TYPE.length()));
  }

  private Nid nid(String text) {
    if (nids.size() > MOST_NIDS_CACHED) {
      nids.clear();
    }
    return nids.computeIfAbsent(text, Nid::parse);
  }

  private static int numberAfter(List<String> words, String name) {
    String value = after(words, name);
    return value.isEmpty() ? UNKNOWN : Integer.parseUnsignedInt(value);
  }

  private static String after(List<String> words, String name) {
    int at = words.indexOf(name);
    return at < 0 ? "" : word(words, at + 1);
  }

  private static String before(String word, char end) {
    int at = word.indexOf(end);
    return at < 0 ? word : word.substring(0, at);
  }

  private static String word(List<String> words, int index) {
    return index < words.size() ? words.get(index) : "";
  }
}
