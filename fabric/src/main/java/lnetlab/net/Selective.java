package lnetlab.net;

import lnetlab.core.address.OpSelector;
import lnetlab.core.time.Span;

/** A fault that is looked up as packets or threads pass. */
public interface Selective {
  /** The fault's place in the scenario. */
  int number();

  Span span();

  OpSelector op();
}
