package lnetlab.app.lnetctl;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.core.address.Errno;
import lnetlab.core.state.Id;
import org.jspecify.annotations.Nullable;

/**
 * What a command printed, and how it exited.
 *
 * @param lines what it printed that is not YAML, as {@code lctl} does
 * @param onStandardError whether it printed there, as the tools do when they refuse a change
 */
@Id("command-answer")
public record Answer(
    int exit, List<Section> sections, List<String> lines, boolean onStandardError) {
  /** Some of the top keys of the YAML. */
  @Id("command-section")
  public record Section(Layout layout, Yaml.Mapping keys) {}

  static final Answer SILENT = new Answer(0, List.of(), List.of(), false);

  static Answer of(Layout layout, Keys keys) {
    return new Answer(0, List.of(new Section(layout, keys.mapping())), List.of(), false);
  }

  /** A list under one key. The tools print nothing for an empty one. */
  static Answer listing(Layout layout, String key, List<Keys> items) {
    return items.isEmpty() ? SILENT : of(layout, new Keys().put(key, items));
  }

  static Answer plain(List<String> lines) {
    return new Answer(0, List.of(), lines, false);
  }

  /** A refusal over Netlink. Whatever the error, the tool exits with {@code -EINVAL}. */
  static Answer refused(String verb, String subject, int status, String why) {
    Keys error =
        new Keys().put(subject, new Yaml.Nothing()).put("errno", status).quoted("descr", why);
    return new Answer(
        Errno.EINVAL.status() & 0xFF,
        listing(Layout.WIDE, verb, List.of(error)).sections,
        List.of(),
        true);
  }

  /** Nothing if the status is 0, and otherwise a refusal over Netlink. */
  static Answer unless(int status, String verb, String subject, String why) {
    return status == 0 ? SILENT : refused(verb, subject, status, why);
  }

  /** A refusal by ioctl or from sysfs. */
  static Answer refusedClassic(String verb, String subject, int status, String why) {
    Keys error = new Keys().put(subject, new Keys().put("errno", status).quoted("descr", why));
    return new Answer(
        status & 0xFF, listing(Layout.CLASSIC, verb, List.of(error)).sections, List.of(), true);
  }

  /**
   * The same as the tools gave it before they spoke Netlink: in one layout, and with a refusal's
   * error as the exit code.
   */
  Answer beforeNetlink() {
    if (onStandardError && !sections.isEmpty() && sections.get(0).layout() == Layout.WIDE) {
      Yaml.Entry top = sections.get(0).keys().entries().get(0);
      List<Yaml.Entry> error = ((Yaml.Sequence) top.value()).items().get(0).entries();
      String subject = error.get(0).key();
      int status = (int) ((Yaml.Whole) error.get(1).value()).value();
      String noun =
          subject.equals("net") ? "network" : subject.equals("peer") ? "peer ni" : subject;
      return refusedClassic(
          top.key(),
          subject,
          status,
          "cannot %s %s: %s".formatted(top.key(), noun, Errors.textOf(status)));
    }
    return new Answer(
        exit,
        sections.stream().map(each -> new Section(Layout.CLASSIC, each.keys())).toList(),
        lines,
        onStandardError);
  }

  /** All its YAML as one document. Lists that it printed under one key become one. */
  Yaml.Mapping document() {
    Map<String, Yaml> merged = new LinkedHashMap<>();
    for (Section section : sections) {
      section
          .keys()
          .entries()
          .forEach(entry -> merged.merge(entry.key(), entry.value(), Answer::joined));
    }
    return new Yaml.Mapping(
        merged.entrySet().stream()
            .map(entry -> new Yaml.Entry(entry.getKey(), entry.getValue()))
            .toList());
  }

  private static Yaml joined(Yaml first, Yaml second) {
    return first instanceof Yaml.Sequence one && second instanceof Yaml.Sequence other
        ? new Yaml.Sequence(Stream.concat(one.items().stream(), other.items().stream()).toList())
        : second;
  }

  /** The same, from a tool whose {@code main} returned this status. */
  Answer exiting(int status) {
    return new Answer(status & 0xFF, sections, lines, onStandardError);
  }

  Answer then(Answer next) {
    return new Answer(
        next.exit,
        Stream.concat(sections.stream(), next.sections.stream()).toList(),
        Stream.concat(lines.stream(), next.lines.stream()).toList(),
        next.onStandardError);
  }

  /** All that the tool printed, byte for byte. */
  public String text() {
    return Stream.concat(
            sections.stream().map(section -> section.layout().print(section.keys())),
            lines.stream().map(line -> line + "\n"))
        .collect(Collectors.joining());
  }

  /** The YAML as lists and maps, or the text if it is not YAML, or null if nothing was printed. */
  public @Nullable Object toTree() {
    if (sections.isEmpty()) {
      return lines.isEmpty() ? null : text();
    }
    return document().toTree();
  }
}
