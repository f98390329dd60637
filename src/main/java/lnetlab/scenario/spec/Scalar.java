package lnetlab.scenario.spec;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import lnetlab.app.lnetctl.CommandLine;
import lnetlab.app.workload.OpKind;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.host.Behaviours;
import lnetlab.io.Names;
import lnetlab.io.Units;
import lnetlab.kernel.Health;
import lnetlab.lnd.Drivers;
import lnetlab.release.Fix;
import lnetlab.release.Release;
import lnetlab.result.Counter;
import lnetlab.scenario.yaml.Document;
import org.jspecify.annotations.Nullable;

/** The ways in which a single value is spelt. */
public enum Scalar {
  /** Text, a flag, a whole number or an enum's constant. */
  BY_TYPE,
  /** Text that other parts of the file, and the output, can refer to. */
  NAME,
  /** The name of a node or a group or, where the key allows it, a NID. */
  NODE,
  /** Nanoseconds. */
  DURATION,
  POSITIVE_DURATION,
  /** The bytes of one message. */
  SIZE,
  /** A size of up to what file I/O moves in one request. */
  TRANSFER_SIZE,
  REGION_SIZE,
  COUNT,
  SEED,
  BITS,
  MATCH_BITS,
  /** Bytes a second. */
  BANDWIDTH,
  /** Text that {@link Units#rate} takes. */
  RATE,
  PROBABILITY,
  /** A status other than success. */
  ERRNO,
  /** A status or {@code none}, as a result spells it. */
  STATUS,
  NID,
  /** A NID on a net that has a driver. */
  DRIVEN_NID,
  /** A {@link NidList}. */
  NIDS,
  /** The same, on nets that have a driver. */
  DRIVEN_NIDS,
  NET,
  RELEASE,
  /** The same, as text. */
  RELEASE_NAME,
  LINUX,
  FIX,
  PACKET,
  PREEMPT_POINT,
  /** Text that {@link Terms#failLoc} takes. */
  FAIL_LOC,
  /** Text that {@link CommandLine#parse} takes. */
  COMMAND,
  OP,
  HEALTH,
  COUNTER,
  /** A kind of violation that one run can have. */
  VIOLATION;

  private ScalarForm size(Function<String, Object> reader) {
    return of(
        reader,
        size -> Units.formatSize(((Number) size).longValue()),
        "Such as 256B, 4KiB or 1MiB. A bare number is bytes.",
        NUMBER + "([kKmMgG]i?)?([bB]|bytes?)?\\s*$");
  }

  private static final String NUMBER =
      "^\\s*\\+?(\\d[\\d_]*(\\.\\d*)?|\\.\\d+)([eE][-+]?\\d+)?\\s*";

  ScalarForm formOf(Class<?> type, String name, Key key) {
    if (this != BY_TYPE) {
      return form();
    } else if (type.isEnum()) {
      return ScalarForm.choice(
          "", List.of(type.getEnumConstants()), key.called().isEmpty() ? name : key.called());
    } else if (type == Integer.class) {
      return ScalarForm.whole(key.least(), key.most());
    } else if (type == Boolean.class) {
      return new ScalarForm("", Units::flag, value -> value, Document.map("type", "boolean"));
    } else if (type == String.class) {
      return form();
    }
    throw new IllegalArgumentException(
        name + " must say how a " + type.getSimpleName() + " is spelt");
  }

  ScalarForm form() {
    return switch (this) {
      case BY_TYPE ->
          new ScalarForm(
              "", text -> text, value -> value, Document.map("type", List.of("string", "number")));
      case NAME -> plain(Terms::name, "From 1 to 100 printable characters other than #.");
      case NODE -> plain(text -> text, "The name of a node or a group, a node list, or a NID.");
      case DURATION -> duration(Units::duration);
      case POSITIVE_DURATION -> duration(Terms::positiveDuration);
      case SIZE -> size(Terms::size);
      case TRANSFER_SIZE -> size(Terms::transferSize);
      case REGION_SIZE -> size(Terms::regionSize);
      case COUNT ->
          new ScalarForm(
              "",
              text -> Units.whole(text, 0, Long.MAX_VALUE),
              value -> value,
              Document.map("type", "integer", "minimum", 0));
      case SEED -> plain(Units::bits, "Any 64 bits.");
      case BITS -> of(Units::bits, "0x%X"::formatted, "Any 64 bits, such as 0x10.", null);
      case MATCH_BITS ->
          of(
              Terms::matchBits,
              "0x%X"::formatted,
              "Any 64 bits that do not begin with 0xFC to 0xFE.",
              null);
      case BANDWIDTH ->
          of(
              Units::bandwidth,
              rate -> Units.formatBandwidth((Long) rate),
              "Such as 25GB/s or 200Gbps.",
              null);
      case RATE -> plain(checkedBy(Units::rate), "Such as 6/h.");
      case PROBABILITY -> plain(Units::probability, "Such as 0.01 or 1%.");
      case ERRNO ->
          of(
              Terms::error,
              status -> Errno.nameOf((Integer) status),
              "A name such as ETIMEDOUT, or a number of either sign.",
              null);
      case STATUS ->
          new ScalarForm(
              "status",
              Terms::status,
              value -> value,
              Document.map(
                  "description",
                  "0, an errno, or none if it never ends.",
                  "type",
                  List.of("string", "integer", "null")));
      case NID -> nid(Nid::parse);
      case DRIVEN_NID -> nid(Terms::drivenNid);
      case NIDS -> nids(NidList::parse);
      case DRIVEN_NIDS -> nids(Terms::drivenNids);
      case NET -> plain(Net::parse, "Such as kfi, o2ib1 or tcp2.");
      case LINUX -> linux();
      case RELEASE -> release(Terms::release);
      case RELEASE_NAME -> release(checkedBy(Terms::release));
      case FIX -> fix();
      case PACKET -> ScalarForm.choice("packet", Drivers.packets(), "packet");
      case PREEMPT_POINT -> ScalarForm.choice("point", Behaviours.preemptPoints(), "point");
      case FAIL_LOC -> plain(checkedBy(Terms::failLoc), "Such as 0xF10D or FAIL_SEND|ONCE.");
      case COMMAND -> plain(checkedBy(CommandLine::parse), "A command line of lnetctl or lctl.");
      case OP -> constants(OpKind.class, Names::of, OpKind::name);
      case HEALTH -> constants(Health.class, Health::name, Health::name);
      case COUNTER -> constants(Counter.class, Counter::key, Counter::key);
      case VIOLATION ->
          new ScalarForm(
              "",
              Terms::violation,
              Names::of,
              Document.map("enum", Terms.VIOLATIONS_OF_A_RUN.stream().map(Names::of).toList()));
    };
  }

  private static Function<String, String> checkedBy(Consumer<String> check) {
    return text -> {
      check.accept(text);
      return text;
    };
  }

  private ScalarForm plain(Function<String, ?> parser, String help) {
    return of(parser, value -> value, help, null);
  }

  private ScalarForm of(
      Function<String, ?> parser,
      UnaryOperator<Object> writer,
      String help,
      @Nullable String pattern) {
    return new ScalarForm(
        Names.of(this),
        parser,
        writer,
        Document.map("description", help, "type", List.of("string", "number"), "pattern", pattern));
  }

  private static ScalarForm duration(Function<String, Long> parser) {
    return DURATION.of(
        parser,
        time -> Time.format((Long) time),
        "Such as 10us, 1.5ms, 125s, 2m or 1h. A bare number is seconds.",
        NUMBER + "(ns|us|µs|μs|ms|s|sec|m|min|h|d)?\\s*$");
  }

  private static ScalarForm nid(Function<String, Nid> parser) {
    return NID.of(
        parser,
        value -> value,
        "Such as 17@kfi or 10.0.1.9@o2ib1.",
        "^\\s*[\\d.]+\\s*@\\s*\\w+\\s*$");
  }

  private static ScalarForm nids(Function<String, NidList> parser) {
    return NIDS.of(
        parser,
        Object::toString,
        "Such as 17@kfi, 10.0.1.9@o2ib1 or '10.0.1.[1-16]@o2ib1'.",
        "^\\s*[\\d.,/\\[\\]-]+\\s*@\\s*\\w+");
  }

  private static ScalarForm linux() {
    return new ScalarForm(
        "linux",
        Linux::parse,
        Object::toString,
        Document.map("description", "Such as 5.10.", "type", List.of("string", "number")));
  }

  private static ScalarForm fix() {
    return new ScalarForm(
        "fix",
        Terms::fix,
        Object::toString,
        Document.map("enum", Behaviours.fixesAndTickets().stream().map(Fix::toString).toList()));
  }

  private static ScalarForm release(Function<String, ?> parser) {
    List<Object> tags = new ArrayList<>();
    List<String> branches = new ArrayList<>();
    for (Release release :
        Stream.concat(Release.TAGS.stream(), Drivers.releases().stream()).distinct().toList()) {
      tags.add(release.toString());
      if (release.patch() == 0) {
        String branch = release.major() + "." + release.minor();
        tags.addAll(List.of(branch, new BigDecimal(branch)));
        branches.add(branch.replace(".", "\\."));
      }
    }
    return new ScalarForm(
        "release",
        parser,
        value -> value,
        Forms.anyOf(
            List.of(
                Document.map("enum", tags),
                Document.map(
                    "type",
                    "string",
                    "pattern",
                    "^(" + String.join("|", branches) + ")\\.[1-4]?\\d$"))));
  }

  private <E extends Enum<E>> ScalarForm constants(
      Class<E> type, Function<E, String> usual, Function<E, String> other) {
    List<E> all = List.of(type.getEnumConstants());
    return new ScalarForm(
        Names.of(this),
        text -> Names.parse(type, Names.of(this), text),
        value -> usual.apply(type.cast(value)),
        Document.map(
            "enum",
            Stream.concat(all.stream().map(usual), all.stream().map(other)).distinct().toList()));
  }
}
