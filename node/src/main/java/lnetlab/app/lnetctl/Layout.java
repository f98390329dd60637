package lnetlab.app.lnetctl;

/** The three ways in which the real tools indent their YAML. */
public enum Layout {
  /** For most answers that come over Netlink. */
  WIDE(6, 0, 6),
  /** For {@code ping} and {@code discover}. */
  NARROW(2, 0, 2),
  /** For answers that come by ioctl or from sysfs. */
  CLASSIC(4, 4, 2);

  private final int nested;
  private final int beforeDash;
  private final int afterDash;

  Layout(int nested, int beforeDash, int afterDash) {
    this.nested = nested;
    this.beforeDash = beforeDash;
    this.afterDash = afterDash;
  }

  String print(Yaml.Mapping mapping) {
    StringBuilder text = new StringBuilder();
    print(mapping, "", 0, text);
    return text.toString();
  }

  private void print(Yaml.Mapping mapping, String firstMargin, int column, StringBuilder text) {
    String margin = firstMargin;
    for (Yaml.Entry entry : mapping.entries()) {
      text.append(margin).append(entry.key()).append(':');
      margin = " ".repeat(column);
      if (entry.value() instanceof Yaml.Mapping inner) {
        print(inner, " ".repeat(column + nested), column + nested, text.append('\n'));
      } else if (entry.value() instanceof Yaml.Sequence sequence) {
        text.append('\n');
        // Dashes stand on the tab stops, though an item's keys are two columns further in.
        int dashColumn = beforeDash == 0 ? column : column - column % beforeDash + beforeDash;
        String dash = " ".repeat(dashColumn) + "-" + " ".repeat(afterDash - 1);
        sequence.items().forEach(item -> print(item, dash, dash.length(), text));
      } else {
        text.append(entry.value() instanceof Yaml.Nothing ? "" : " " + scalar(entry.value()))
            .append('\n');
      }
    }
  }

  private String scalar(Yaml value) {
    if (this == CLASSIC && value instanceof Yaml.Flag flag) {
      return flag.value() ? "True" : "False";
    }
    if (!(value instanceof Yaml.Text text)) {
      return String.valueOf(value.toTree());
    }
    return switch (text.quoting()) {
      case NONE -> text.value();
      case DOUBLE -> '"' + text.value() + '"';
      case TAGGED -> "! '" + text.value() + "'";
    };
  }
}
