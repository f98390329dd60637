package lnetlab.scenario.spec;

import java.util.List;
import java.util.Map;
import lnetlab.scenario.yaml.Document;
import lnetlab.scenario.yaml.Field;
import org.jspecify.annotations.Nullable;

/** The sizes that an entry's operations are drawn from. */
@SpeltBy(Sizes.Spelling.class)
public record Sizes(int least, int most) {
  public static Sizes of(int size) {
    return new Sizes(size, size);
  }

  /** One size, or a list of two. */
  public static final class Spelling implements Form {
    private final Form size = Scalar.TRANSFER_SIZE.form();

    @Override
    public @Nullable Object read(Field field) {
      if (!field.isList()) {
        return size.read(field) instanceof Integer only ? of(only) : null;
      }
      int[] ends =
          field.items().stream()
              .mapToInt(item -> size.read(item) instanceof Integer end ? end : 0)
              .toArray();
      if (ends.length != 2 || ends[0] > ends[1]) {
        field.place().reject("a range is the least size and then the greatest, like [4KiB, 1MiB]");
        return null;
      }
      return new Sizes(ends[0], ends[1]);
    }

    @Override
    public Object write(Object value) {
      Sizes sizes = (Sizes) value;
      return sizes.least == sizes.most
          ? size.write(sizes.least)
          : List.of(size.write(sizes.least), size.write(sizes.most));
    }

    @Override
    public Map<String, Object> schema(Map<String, Object> definitions) {
      Map<String, Object> one = size.schema(definitions);
      return Forms.anyOf(
          List.of(one, Document.map("type", "array", "items", one, "minItems", 2, "maxItems", 2)));
    }
  }
}
