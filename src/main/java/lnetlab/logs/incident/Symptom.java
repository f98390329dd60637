package lnetlab.logs.incident;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Messages that mean one thing. {@link Template} says how their fragments are written. */
public final class Symptom {
  /** How much such a message says. */
  enum Weight {
    /** It is enough for an incident. */
    FAULT,
    /**
     * Several causes bring it. It joins an incident that fits, and only otherwise makes its own.
     */
    ECHO,
    /** The trouble has ended. */
    RECOVERY,
    HARMLESS
  }

  private final Weight weight;
  private final Cause cause;
  private final String meaning;
  private final List<Template> templates;
  private final String advice;
  private final @Nullable String debugFunction;

  private Symptom(
      Weight weight,
      Cause cause,
      String meaning,
      List<Template> templates,
      String advice,
      @Nullable String debugFunction) {
    this.weight = weight;
    this.cause = cause;
    this.meaning = meaning;
    this.templates = templates;
    this.advice = advice;
    this.debugFunction = debugFunction;
  }

  private static Symptom of(Weight weight, Cause cause, String meaning, String[] fragments) {
    return new Symptom(
        weight, cause, meaning, Stream.of(fragments).map(Template::new).toList(), "", null);
  }

  /** The meaning is a clause, in which {@code {nid}} and {@code {net}} are filled in. */
  public static Symptom fault(Cause cause, String meaning, String... fragments) {
    return of(Weight.FAULT, cause, meaning, fragments);
  }

  /** {@code cause} is that of the incident which it makes if it fits no other. */
  public static Symptom echo(Cause cause, String meaning, String... fragments) {
    return of(Weight.ECHO, cause, meaning, fragments);
  }

  public static Symptom recovery(String meaning, String... fragments) {
    return of(Weight.RECOVERY, Cause.OTHER, meaning, fragments);
  }

  /** What a healthy system logs too. It may still tell a node's own NID. */
  public static Symptom harmless(String... fragments) {
    return of(Weight.HARMLESS, Cause.OTHER, "", fragments);
  }

  /** With a sentence that goes before the advice of its cause. */
  public Symptom advising(String sentence) {
    return new Symptom(weight, cause, meaning, templates, sentence, debugFunction);
  }

  /** Debug lines are many, so only those of functions that begin like this are looked at. */
  public Symptom alsoDebuggedBy(String function) {
    return new Symptom(weight, cause, meaning, templates, advice, function);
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
}
