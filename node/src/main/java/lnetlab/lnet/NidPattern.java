package lnetlab.lnet;

import lnetlab.core.address.Nid;

/** A set of NIDs, such as {@code *@tcp1}. An implementation is a record. */
public interface NidPattern {
  boolean matches(Nid nid);

  /** Whether it names nets and no addresses, as {@code tcp1} does. */
  boolean namesNets();
}
