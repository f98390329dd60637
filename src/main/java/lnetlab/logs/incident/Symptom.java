package lnetlab.logs.incident;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Messages that mean one thing. {@link Template} says how their fragments are written. */
public final class Symptom {
  /** How much such a message says. */
  enum Weight {
    /** It is enough for an incident. */
    FAULT,
    /** It is not Lustre's, and is a fault only if Lustre on that node had trouble about then. */
    CONTEXT,
    /**
     * Several causes bring it. It joins an incident that fits, and only otherwise makes its own.
     */
    ECHO,
    /** The trouble has ended. */
    RECOVERY,
    /** It looks like an error, but hurts nothing. */
    ROUTINE,
    /** A healthy system logs it too. */
    USUAL
  }

  enum Trait {
    /** It has no tag of Lustre's. */
    FOREIGN,
    /** The other node answered, so this is no mere silence. */
    ANSWERED,
    /**
     * It comes from above LNet, which names a peer by its primary NID whatever way a message took.
     */
    INDIRECT,
    /** It matters which target it is about. */
    OF_TARGET
  }

  private final Weight weight;
  private final Cause cause;
  private final String meaning;
  private final List<Template> templates;
  private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
  private String advice = "";
  private String kind = "";
  private @Nullable Doubt doubt;
  private @Nullable String debugFunction;

  private Symptom(Weight weight, Cause cause, String meaning, String[] fragments) {
    this.weight = weight;
    this.cause = cause;
    this.meaning = meaning;
    templates = Stream.of(fragments).map(Template::new).toList();
  }

  /**
   * The meaning is a clause, in which {@code {nid}}, {@code {net}} and {@code {target}} are filled
   * in.
   */
  public static Symptom fault(Cause cause, String meaning, String... fragments) {
    return new Symptom(Weight.FAULT, cause, meaning, fragments);
  }

  static Symptom context(Cause cause, String meaning, String... fragments) {
    return new Symptom(Weight.CONTEXT, cause, meaning, fragments).with(Trait.FOREIGN);
  }

  /** {@code cause} is that of the incident which it makes if it fits no other. */
  public static Symptom echo(Cause cause, String meaning, String... fragments) {
    return new Symptom(Weight.ECHO, cause, meaning, fragments);
  }

  public static Symptom recovery(String meaning, String... fragments) {
    return new Symptom(Weight.RECOVERY, Cause.OTHER, meaning, fragments);
  }

  public static Symptom routine(Cause cause, String meaning, String... fragments) {
    return new Symptom(Weight.ROUTINE, cause, meaning, fragments);
  }

  /** What a healthy system logs too. It may still tell a node's own NID. */
  public static Symptom usual(String... fragments) {
    return new Symptom(Weight.USUAL, Cause.OTHER, "", fragments);
  }

  /** With a sentence that goes before the advice of its cause. */
  public Symptom advising(String sentence) {
    advice = sentence;
    return this;
  }

  /** It does not prove its cause. */
  public Symptom doubting(Doubt why) {
    doubt = why;
    return this;
  }

  public Symptom unproven() {
    return doubting(cause.doubt());
  }

  public Symptom answered() {
    return with(Trait.ANSWERED);
  }

  /** Debug lines are many, so only those of functions that begin like this are looked at. */
  public Symptom alsoDebuggedBy(String function) {
    debugFunction = function;
    return this;
  }

  /** Each kind of eviction makes an incident of its own. */
  Symptom ofKind(String name) {
    kind = name;
    return with(Trait.OF_TARGET);
  }

  Symptom with(Trait trait) {
    traits.add(trait);
    return this;
  }

  boolean is(Trait trait) {
    return traits.contains(trait);
  }

  boolean isDebuggedBy(String function) {
    return debugFunction != null && function.startsWith(debugFunction);
  }

  Template.@Nullable Match match(String compactText) {
    for (Template template : templates) {
      Template.Match match = template.match(compactText);
      if (match != null) {
        return match;
      }
    }
    return null;
  }

  Weight weight() {
    return weight;
  }

  Cause cause() {
    return cause;
  }

  String meaning() {
    return meaning;
  }

  String advice() {
    return advice;
  }

  String kind() {
    return kind;
  }

  @Nullable Doubt doubt() {
    return doubt;
  }
}
