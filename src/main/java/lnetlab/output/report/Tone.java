package lnetlab.output.report;

import lnetlab.io.Names;
import lnetlab.result.Impact;

/** How much something should catch the eye. Each is a class in the page's style sheet. */
public enum Tone {
  PLAIN,
  GOOD,
  FAILED,
  FAULT,
  WRONG;

  /** Green means that nothing failed, and that nothing waited either. */
  static Tone of(boolean sound, Impact impact) {
    return !sound || impact == Impact.FAILED ? WRONG : impact == Impact.DELAYED ? FAULT : GOOD;
  }

  public String css() {
    return Names.of(this);
  }
}
