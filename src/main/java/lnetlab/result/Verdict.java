package lnetlab.result;

/** Whether the checker found anything. */
public enum Verdict {
  SAFE,
  VIOLATED
}
