package lnetlab.core.state;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** A virtual time, which a search hashes as its distance from now. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface PointInTime {
  /** Whether any time in the past is as good as now. */
  boolean expires() default false;
}
