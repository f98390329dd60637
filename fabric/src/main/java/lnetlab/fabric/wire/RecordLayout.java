package lnetlab.fabric.wire;

import java.lang.reflect.Field;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import lnetlab.core.state.Fields;
import lnetlab.core.state.Nestmate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.Method;

/**
 * Writes and reads the components of one record class, with code that is derived at its first use.
 * Reflection would take a fifth of a busy cluster's time. It is public only for the derived code.
 */
public final class RecordLayout {
  /** Writes a record's components. */
  public abstract static class Writer {
    protected Writer() {}

    public abstract void write(RecordCodec codec, Object record);

    protected static void writeNumber(RecordCodec codec, long number) {
      codec.buffer.writeNumber(number);
    }
  }

  /** Reads a record's components, and builds it. */
  public abstract static class Reader {
    protected Reader() {}

    public abstract Object read(RecordCodec codec);

    protected static long readNumber(RecordCodec codec) {
      return codec.buffer.readNumber();
    }
  }

  private static final String CODEC = RecordCodec.class.getName();

  private final Class<?> type;
  private final List<Field> fields;
  private final List<RecordCodec.Form> forms;

  // Two threads may both derive one, which does no harm.
  private @Nullable Writer writer;
  private @Nullable Reader reader;

  RecordLayout(Class<?> type, Function<Field, RecordCodec.Form> formOf) {
    this.type = type;
    fields = Fields.of(type);
    forms = fields.stream().map(formOf).toList();
  }

  void write(RecordCodec codec, Object record) {
    Writer own = writer;
    (own != null ? own : deriveWriter()).write(codec, record);
  }

  Object read(RecordCodec codec) {
    Reader own = reader;
    return (own != null ? own : deriveReader()).read(codec);
  }

  private Writer deriveWriter() {
    Nestmate<Writer> write = new Nestmate<>(type, Writer.class, "write");
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      Type part = Type.getType(field.getType());
      if (isWhole(field)) {
        write.code.loadArg(0);
        write.pushField(field);
        write.code.cast(part, Type.LONG_TYPE);
        write.callInherited("void writeNumber(" + CODEC + ", long)");
      } else {
        write.pushConstant(BiConsumer.class, forms.get(i).write());
        write.code.loadArg(0);
        write.pushField(field);
        write.code.valueOf(part);
        write.call(BiConsumer.class, "void accept(Object, Object)");
      }
    }
    Writer derived = write.instantiate();
    writer = derived;
    return derived;
  }

  private Reader deriveReader() {
    Nestmate<Reader> read = new Nestmate<>(type, Reader.class, "read");
    Type[] parts = fields.stream().map(field -> Type.getType(field.getType())).toArray(Type[]::new);
    read.code.newInstance(Type.getType(type));
    read.code.dup();
    for (int i = 0; i < parts.length; i++) {
      if (isWhole(fields.get(i))) {
        read.code.loadArg(0);
        read.callInherited("long readNumber(" + CODEC + ")");
        read.code.cast(Type.LONG_TYPE, parts[i]);
      } else {
        read.pushConstant(Function.class, forms.get(i).read());
        read.code.loadArg(0);
        read.call(Function.class, "Object apply(Object)");
        read.code.unbox(parts[i]);
      }
    }
    read.code.invokeConstructor(Type.getType(type), new Method("<init>", Type.VOID_TYPE, parts));
    Reader derived = read.instantiate();
    reader = derived;
    return derived;
  }

  /** Most components are numbers, which so need no box. */
  private static boolean isWhole(Field field) {
    return field.getType() == int.class || field.getType() == long.class;
  }
}
