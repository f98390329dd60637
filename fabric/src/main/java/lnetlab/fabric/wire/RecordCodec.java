package lnetlab.fabric.wire;

import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Writes trees of records as bytes, component by component. The model's messages are all records,
 * so none needs code of its own. It builds only this project's records, and never calls more than
 * their constructors.
 */
public final class RecordCodec {
  private static final String OWN_PACKAGES = "lnetlab.";
  private static final Map<String, Class<?>> BY_NAME = new ConcurrentHashMap<>();
  private static final ClassValue<Form> FORMS =
      new ClassValue<>() {
        @Override
        protected Form computeValue(Class<?> type) {
          return type.isEnum() ? formOf(type) : recordForm(type);
        }
      };

  /** How one type is written and read. */
  record Form(BiConsumer<RecordCodec, Object> write, Function<RecordCodec, Object> read) {}

  private record Named(Class<?> type, Form form) {}

  /** The record types that this message has named so far. */
  private final List<Named> named = new ArrayList<>();

  final MessageBytes buffer;

  private RecordCodec(byte[] bytes) {
    buffer = new MessageBytes(bytes);
  }

  public static byte[] encode(JvmMessage message) {
    RecordCodec codec = new RecordCodec(new byte[256]);
    codec.writeNamed(message);
    return codec.buffer.written();
  }

  public static JvmMessage decode(byte[] bytes) {
    return (JvmMessage) new RecordCodec(bytes).readNamed(JvmMessage.class);
  }

  private static Form formOf(Type type) {
    if (type instanceof ParameterizedType generic && generic.getRawType() == List.class) {
      Form item = formOf(generic.getActualTypeArguments()[0]);
      return nullable(
          (codec, list) -> codec.writeAll((List<?>) list, item), codec -> codec.readAll(item));
    }
    Class<?> plain = (Class<?>) type;
    if (plain.isPrimitive()) {
      return primitiveForm(plain);
    } else if (plain == Long.class || plain == Integer.class) {
      Form number = primitiveForm(plain == Long.class ? long.class : int.class);
      return nullable(number.write(), number.read());
    } else if (plain == String.class) {
      return nullable(
          (codec, text) -> codec.buffer.writeText((String) text), codec -> codec.buffer.readText());
    } else if (plain == byte[].class) {
      return nullable(
          (codec, bytes) -> codec.buffer.writeBytes((byte[]) bytes),
          codec -> codec.buffer.readBytes());
    } else if (plain.isArray()) {
      return arrayForm(plain.getComponentType());
    } else if (plain.isEnum()) {
      Object[] constants = plain.getEnumConstants();
      return nullable(
          (codec, constant) -> codec.buffer.writeNumber(((Enum<?>) constant).ordinal()),
          codec -> constants[(int) codec.buffer.readNumber()]);
    } else if (plain.isRecord()) {
      Form record = FORMS.get(plain);
      return nullable(record.write(), record.read());
    }
    return nullable(RecordCodec::writeNamed, codec -> codec.readNamed(plain));
  }

  private static Form primitiveForm(Class<?> type) {
    if (type == boolean.class) {
      return new Form(
          (codec, flag) -> codec.buffer.writeNumber((Boolean) flag ? 1 : 0),
          codec -> codec.buffer.readNumber() == 1);
    } else if (type == double.class) {
      return new Form(
          (codec, real) -> codec.buffer.writeNumber(Double.doubleToLongBits((Double) real)),
          codec -> Double.longBitsToDouble(codec.buffer.readNumber()));
    } else if (type == int.class) {
      return new Form(
          (codec, number) -> codec.buffer.writeNumber((Integer) number),
          codec -> (int) codec.buffer.readNumber());
    }
    return new Form(
        (codec, number) -> codec.buffer.writeNumber((Long) number),
        codec -> codec.buffer.readNumber());
  }

  private static Form arrayForm(Class<?> itemType) {
    Form item = formOf(itemType);
    return nullable(
        (codec, array) ->
            codec.writeAll(
                IntStream.range(0, Array.getLength(array))
                    .mapToObj(i -> Array.get(array, i))
                    .toList(),
                item),
        codec -> {
          List<Object> items = codec.readAll(item);
          Object array = Array.newInstance(itemType, items.size());
          IntStream.range(0, items.size()).forEach(i -> Array.set(array, i, items.get(i)));
          return array;
        });
  }

  private static Form recordForm(Class<?> type) {
    RecordLayout form = new RecordLayout(type, field -> formOf(field.getGenericType()));
    return new Form(form::write, form::read);
  }

  @SuppressWarnings("NullAway") // Nulls go only into components that are declared nullable.
  private static Form nullable(
      BiConsumer<RecordCodec, Object> write, Function<RecordCodec, Object> read) {
    return new Form(
        (codec, value) -> {
          codec.buffer.writeNumber(value == null ? 0 : 1);
          if (value != null) {
            write.accept(codec, value);
          }
        },
        codec -> codec.buffer.readNumber() == 0 ? null : read.apply(codec));
  }

  private void writeNamed(Object record) {
    Class<?> type = record.getClass();
    int index = named.size() - 1;
    while (index >= 0 && named.get(index).type() != type) {
      index--;
    }
    buffer.writeNumber(index);
    if (index < 0) {
      buffer.writeText(type.getName());
    }
    (index < 0 ? name(type) : named.get(index)).form().write().accept(this, record);
  }

  private Object readNamed(Class<?> expected) {
    int index = (int) buffer.readNumber();
    Named found =
        index < 0
            ? name(BY_NAME.computeIfAbsent(buffer.readText(), RecordCodec::ownRecord))
            : named.get(index);
    if (!expected.isAssignableFrom(found.type())) {
      throw new IllegalArgumentException(found.type() + " came in place of " + expected);
    }
    return found.form().read().apply(this);
  }

  private Named name(Class<?> type) {
    Named added = new Named(type, FORMS.get(type));
    named.add(added);
    return added;
  }

  private static Class<?> ownRecord(String name) {
    try {
      Class<?> type =
          name.startsWith(OWN_PACKAGES)
              ? Class.forName(name, false, RecordCodec.class.getClassLoader())
              : Object.class;
      if (!type.isRecord() && !type.isEnum()) {
        throw new IllegalArgumentException(name + " is not one of lnetlab's records");
      }
      return type;
    } catch (ClassNotFoundException missing) {
      throw new IllegalArgumentException(
          name + " is unknown here; do all JVMs run the same lnetlab?", missing);
    }
  }

  private void writeAll(List<?> items, Form item) {
    buffer.writeNumber(items.size());
    for (Object each : items) {
      item.write().accept(this, each);
    }
  }

  private List<Object> readAll(Form item) {
    List<Object> items = new ArrayList<>();
    for (long left = buffer.readNumber(); left > 0; left--) {
      items.add(item.read().apply(this));
    }
    return items;
  }
}
