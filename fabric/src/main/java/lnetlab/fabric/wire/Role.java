package lnetlab.fabric.wire;

import java.util.Locale;

/** What a JVM is in a cluster run. */
public enum Role {
  CONDUCTOR,
  FABRIC,
  NODE;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
