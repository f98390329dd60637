package lnetlab.app.lnetctl;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.lnet.NidPattern;

/**
 * A set of NIDs in Lustre's syntax, such as {@code 10.0.[1-2].*@o2ib1}, {@code [2-8/2]@kfi} or
 * {@code *@tcp}.
 *
 * @param netNumbers the numbers of its nets; none if it is of one net
 * @param fields the ranges for each number of the address; none if any address will do
 */
public record NidExpression(String text, Net net, List<Range> netNumbers, List<List<Range>> fields)
    implements NidPattern {
  /** The numbers from {@code first} to {@code last}, in steps. */
  public record Range(long first, long last, long step) {
    long count() {
      return (last - first) / step + 1;
    }

    public boolean holds(long number) {
      return number >= first && number <= last && (number - first) % step == 0;
    }
  }

  /** lnetctl has the same limit for one list. */
  static final int MOST_NIDS = 128;

  private static final Pattern MANY_NETS = Pattern.compile("(\\w*[a-z])(\\*|\\[.*])");

  private static final Pattern RANGE =
      Pattern.compile("(\\d{1,10})(?:-(\\d{1,10})(?:/(\\d{1,10}))?)?");

  /** Reads an expression. A bare net stands for all of its NIDs. */
  public static NidExpression parse(String text) {
    int at = text.indexOf('@');
    Matcher many = MANY_NETS.matcher(text.substring(at + 1));
    Net net = Net.parse(many.matches() ? many.group(1) : text.substring(at + 1));
    List<Range> numbers = many.matches() ? ranges(many.group(2), 0xFFFF, text) : List.of();
    if (at < 0 || text.startsWith("*@")) {
      return new NidExpression(text, net, numbers, List.of());
    }
    String[] parts = text.substring(0, at).split("\\.", -1);
    if (parts.length != (Nid.isNumbered(net) ? 1 : 4)) {
      throw malformed(text);
    }
    long most = parts.length == 1 ? Nid.MAX_ADDRESS : 255;
    return new NidExpression(
        text, net, numbers, Stream.of(parts).map(part -> ranges(part, most, text)).toList());
  }

  /** The NIDs of a list that is separated by commas or spaces, in order. */
  static List<Nid> expand(String list) {
    List<Nid> nids = new ArrayList<>();
    int start = 0;
    boolean bracketed = false;
    for (int i = 0; i <= list.length(); i++) {
      char letter = i < list.length() ? list.charAt(i) : ' ';
      bracketed = letter == '[' || (bracketed && letter != ']');
      if (letter == ' ' || (letter == ',' && !bracketed)) {
        if (i > start) {
          parse(list.substring(start, i)).addTo(nids);
        }
        start = i + 1;
      }
    }
    if (nids.isEmpty()) {
      throw malformed(list);
    }
    return List.copyOf(nids);
  }

  @Override
  public boolean namesNets() {
    return !text.contains("@");
  }

  @Override
  public boolean matches(Nid nid) {
    for (int i = 0; i < fields.size(); i++) {
      long number = fields.size() == 1 ? nid.address() : nid.address() >> (24 - 8 * i) & 255;
      if (fields.get(i).stream().noneMatch(range -> range.holds(number))) {
        return false;
      }
    }
    return netNumbers.isEmpty()
        ? nid.netBits() == net.bits()
        : nid.net().type().equals(net.type())
            && netNumbers.stream().anyMatch(range -> range.holds(nid.net().number()));
  }

  private void addTo(List<Nid> nids) {
    if (namesNets() || !netNumbers.isEmpty()) {
      throw malformed(text);
    }
    double count =
        fields.stream()
            .mapToDouble(field -> field.stream().mapToLong(Range::count).sum())
            .reduce(1, (a, b) -> a * b);
    if (fields.isEmpty() || nids.size() + count > MOST_NIDS) {
      throw new IllegalArgumentException(
          "'" + text + "' makes too many NIDs; a list can have " + MOST_NIDS);
    }
    addTo(nids, 0, 0);
  }

  private void addTo(List<Nid> nids, int field, long above) {
    if (field == fields.size()) {
      nids.add(new Nid(net, above));
      return;
    }
    for (Range range : fields.get(field)) {
      for (long number = range.first(); number <= range.last(); number += range.step()) {
        addTo(nids, field + 1, above << 8 | number);
      }
    }
  }

  private static List<Range> ranges(String part, long most, String text) {
    if (part.equals("*")) {
      return List.of(new Range(0, most, 1));
    }
    boolean bracketed = part.startsWith("[") && part.endsWith("]");
    List<Range> ranges = new ArrayList<>();
    for (String item :
        bracketed ? part.substring(1, part.length() - 1).split(",", -1) : new String[] {part}) {
      Matcher found = RANGE.matcher(item);
      if (!found.matches() || (!bracketed && found.group(2) != null)) {
        throw malformed(text);
      }
      long first = Long.parseLong(found.group(1));
      long last = found.group(2) == null ? first : Long.parseLong(found.group(2));
      long step = found.group(3) == null ? 1 : Long.parseLong(found.group(3));
      if (first > last || last > most || step == 0) {
        throw new IllegalArgumentException(
            "'"
                + part
                + "' in '"
                + text
                + "' is out of range; its numbers must rise, from 0 to "
                + most);
      }
      ranges.add(new Range(first, last, step));
    }
    return List.copyOf(ranges);
  }

  private static IllegalArgumentException malformed(String text) {
    return new IllegalArgumentException(
        "'"
            + text
            + "' is not a NID or a range of them; write one like 17@kfi or 10.0.1.[2-9]@o2ib1");
  }

  @Override
  public String toString() {
    return text;
  }
}
