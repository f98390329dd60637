package lnetlab.scenario.spec;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * How a record's component stands in a file, where its name and type do not say it all. A list, a
 * map or a record that a file leaves out is empty, unless the record is {@code Nullable}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Key {
  /** By default it is the component's name, in snake case. */
  String name() default "";

  /** How the value is spelt, or for a list or a map each of its values. */
  Scalar as() default Scalar.BY_TYPE;

  /** How the keys of a map are spelt. */
  Scalar keys() default Scalar.BY_TYPE;

  /** Makes the key required. An error shows the example, which also stands in for a bad value. */
  String required() default "";

  /** The bounds of a whole number. */
  int least() default 0;

  int most() default Integer.MAX_VALUE;

  /** What to say of a list that is empty, if it must not be. */
  String ifEmpty() default "";

  /** What an error calls a constant of this enum. By default it is the key's name. */
  String called() default "";

  /** Whether the keys of this record stand among those of the record that holds it. */
  boolean inline() default false;

  /** Whether a file may give just this value in place of the whole mapping. */
  boolean shorthand() default false;

  /** What an editor shows beside the key. */
  String help() default "";
}
