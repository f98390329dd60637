package lnetlab.result;

/** What an operation's sink holds. */
public enum SinkData {
  UNTOUCHED,
  RIGHT,
  WRONG
}
