package lnetlab.link;

import lnetlab.packet.OpSelector;
import lnetlab.time.Span;

/** A fault that is looked up as packets or threads pass. */
public interface Selective {
  /** The fault's place in the scenario. */
  int number();

  Span span();

  OpSelector op();
}
