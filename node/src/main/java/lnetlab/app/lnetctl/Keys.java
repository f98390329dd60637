package lnetlab.app.lnetctl;

import java.util.ArrayList;
import java.util.List;
import lnetlab.core.address.Nid;

/** Builds a mapping, key by key. */
final class Keys {
  private final List<Yaml.Entry> entries = new ArrayList<>();

  Keys put(String key, Yaml value) {
    entries.add(new Yaml.Entry(key, value));
    return this;
  }

  Keys put(String key, long value) {
    return put(key, new Yaml.Whole(value));
  }

  Keys put(String key, boolean value) {
    return put(key, new Yaml.Flag(value));
  }

  Keys put(String key, String value) {
    return put(key, new Yaml.Text(value, Yaml.Quoting.NONE));
  }

  Keys put(String key, Nid value) {
    return put(key, value.toString());
  }

  Keys put(String key, Keys value) {
    return put(key, value.mapping());
  }

  Keys put(String key, List<Keys> items) {
    return put(key, new Yaml.Sequence(items.stream().map(Keys::mapping).toList()));
  }

  Keys quoted(String key, String value) {
    return put(key, new Yaml.Text(value, Yaml.Quoting.DOUBLE));
  }

  Yaml.Mapping mapping() {
    return new Yaml.Mapping(List.copyOf(entries));
  }
}
