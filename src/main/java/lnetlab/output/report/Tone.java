package lnetlab.output.report;

import lnetlab.io.Names;

/** How much something should catch the eye. Each is a class in the page's style sheet. */
public enum Tone {
  PLAIN,
  GOOD,
  FAILED,
  FAULT,
  WRONG;

  public String css() {
    return Names.of(this);
  }
}
