package lnetlab.core.state;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** A field that a search may ignore when it compares states. It is still copied. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface NotHashed {
  /** Why two states that differ only here have the same future. */
  String value();
}
