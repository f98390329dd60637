package lnetlab.core.state;

import java.lang.reflect.Field;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * Derives how each class is hashed from its fields, as the code that one would write by hand. No
 * class name or ordinal goes into a fact's hash.
 */
final class DerivedHash {
  private static final String HASHER = Hasher.class.getName();

  /** For a field that can hold only one class, which so needs no id. */
  private static final ByClass<ClassHash> UNNAMED = new ByClass<>(type -> derive(type, false));

  private static final class Nothing extends ClassHash {
    @Override
    public void add(Hasher hasher, Object value) {}
  }

  private static final class Simple extends ClassHash {
    @Override
    public void add(Hasher hasher, Object value) {
      hasher.add(value instanceof Long number ? number : value.hashCode());
    }
  }

  /** A constant goes by the name that users see. */
  private static final class Names extends ClassHash {
    private final int[] hashes;

    Names(Class<?> type) {
      hashes =
          Stream.of(type.getEnumConstants()).mapToInt(each -> each.toString().hashCode()).toArray();
    }

    @Override
    public void add(Hasher hasher, @Nullable Object constant) {
      hasher.add(constant == null ? 0 : hashes[((Enum<?>) constant).ordinal()]);
    }
  }

  private DerivedHash() {}

  static ClassHash whole(Class<?> type) {
    if (Constant.class.isAssignableFrom(type)) {
      return new Nothing();
    } else if (Enum.class.isAssignableFrom(type)) {
      return new Names(type.isEnum() ? type : type.getSuperclass());
    } else if (type == String.class
        || type == Integer.class
        || type == Long.class
        || type == Boolean.class) {
      return new Simple();
    }
    return ContainerHash.takes(type) ? new ContainerHash(type) : derive(type, true);
  }

  private static ClassHash derive(Class<?> type, boolean named) {
    Nestmate<ClassHash> hash = new Nestmate<>(type, ClassHash.class, "add");
    GeneratorAdapter code = hash.code;
    Label end = code.newLabel();
    code.loadArgs();
    code.push(named);
    code.push((long) Fields.idOf(type).hashCode());
    code.push(Shared.class.isAssignableFrom(type));
    hash.callInherited("boolean begin(" + HASHER + ", Object, boolean, long, boolean)");
    code.ifZCmp(GeneratorAdapter.EQ, end);
    for (Field field : Fields.of(type)) {
      if (Fields.isHashed(field) && field.getType().isPrimitive()) {
        addNumber(field, hash);
      } else if (Fields.isHashed(field)) {
        addPart(field, hash);
      }
    }
    if (Summarised.class.isAssignableFrom(type)) {
      hash.pushHost();
      code.loadArg(0);
      hash.call(type, "void summarise(" + HASHER + ")");
    }
    code.mark(end);
    return hash.instantiate();
  }

  private static void addNumber(Field field, Nestmate<ClassHash> hash) {
    PointInTime time = field.getAnnotation(PointInTime.class);
    String adder = "add(long)";
    if (time != null) {
      adder = time.expires() ? "addExpiry(long)" : "addTime(long)";
    } else if (field.isAnnotationPresent(SkipsZero.class)) {
      adder = "addUnlessZero(long)";
    }
    hash.code.loadArg(0);
    hash.pushField(field);
    if (field.getType() == double.class) {
      hash.code.invokeStatic(
          Type.getType(Double.class), Method.getMethod("long doubleToLongBits(double)"));
    } else {
      hash.code.cast(Type.getType(field.getType()), Type.LONG_TYPE);
    }
    hash.call(Hasher.class, HASHER + " " + adder);
    hash.code.pop();
  }

  private static void addPart(Field field, Nestmate<ClassHash> hash) {
    Class<?> type = field.getType();
    Label end = hash.code.newLabel();
    if (!type.isEnum()) {
      Label present = hash.code.newLabel();
      hash.pushField(field);
      hash.code.ifNonNull(present);
      hash.code.loadArg(0);
      hash.callInherited("void addAbsent(" + HASHER + ")");
      hash.code.goTo(end);
      hash.code.mark(present);
    }
    if (type.isEnum()) {
      hash.pushConstant(ClassHash.class, new Names(type));
    } else if (isWrapper(type) || isKnownPart(field)) {
      hash.pushConstant(ClassHash.class, UNNAMED.get(type));
    } else {
      hash.pushChoice(ClassHash.forOnePlace(), field);
    }
    hash.code.loadArg(0);
    hash.pushField(field);
    hash.call(ClassHash.class, "void add(" + HASHER + ", Object)");
    hash.code.mark(end);
  }

  /** Such a record has no id, so wrapping a number in one changes no hash. */
  private static boolean isWrapper(Class<?> type) {
    return type.isRecord()
        && Fields.of(type).stream()
            .map(Field::getType)
            .allMatch(part -> part.isPrimitive() || part.isEnum());
  }

  private static boolean isKnownPart(Field field) {
    return State.class.isAssignableFrom(field.getDeclaringClass())
        && (field.getType().isRecord() || Fields.holdsKnownState(field));
  }
}
