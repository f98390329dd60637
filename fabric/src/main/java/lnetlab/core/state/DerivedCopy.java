package lnetlab.core.state;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;

/** Derives how each class is copied from its fields. */
final class DerivedCopy {
  private static final String COPIER = Copier.class.getName();

  private static final class Sharing extends ClassCopy {
    @Override
    public Object copy(Copier copier, Object holder) {
      return holder instanceof CopyOnWrite<?> present ? present.share(copier) : holder;
    }
  }

  private static final class Once extends ClassCopy {
    private final ClassCopy fresh;

    Once(ClassCopy fresh) {
      this.fresh = fresh;
    }

    @Override
    public Object copy(Copier copier, Object shared) {
      Object earlier = copier.copyMadeOf(shared);
      return earlier != null ? earlier : fresh.copy(copier, shared);
    }
  }

  private DerivedCopy() {}

  static ClassCopy of(Class<?> type) {
    if (type == CopyOnWrite.class) {
      return new Sharing();
    } else if (State.class.isAssignableFrom(type)) {
      try {
        return Shared.class.isAssignableFrom(type) ? new Once(derive(type)) : derive(type);
      } catch (ReflectiveOperationException failure) {
        throw new IllegalArgumentException(type + " cannot be copied", failure);
      }
    }
    // Any list but an ArrayList is taken to be an unmodifiable one of records.
    if (isValue(type) || List.class.isAssignableFrom(type)) {
      return ClassCopy.SAME;
    }
    throw new IllegalArgumentException(type + " is not a record, a State or a container");
  }

  /** It makes a shallow copy, and then gives that its own parts. */
  private static ClassCopy derive(Class<?> type) throws ReflectiveOperationException {
    Nestmate<ClassCopy> copy = new Nestmate<>(type, ClassCopy.class, "copy");
    GeneratorAdapter code = copy.code;
    MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
    Label end = code.newLabel();
    code.loadArg(1);
    code.ifNull(end);
    MethodHandle clone = lookup.findVirtual(type, "clone", MethodType.methodType(Object.class));
    copy.pushConstant(MethodHandle.class, clone);
    copy.pushHost();
    copy.call(clone);
    code.storeArg(1);
    if (Shared.class.isAssignableFrom(type)) {
      code.loadArgs();
      copy.callInherited("void remember(" + COPIER + ", Object)");
    }
    for (Field field : Fields.of(type)) {
      if (field.isAnnotationPresent(Cache.class)
          || !(isValue(field.getType()) || field.isAnnotationPresent(OnlyShown.class))) {
        replace(field, lookup, copy);
      }
    }
    code.mark(end);
    code.loadArg(1);
    return copy.instantiate();
  }

  /** Only a handle can set a final field, and it is slow until the JIT has done its best. */
  private static void replace(Field field, MethodHandles.Lookup lookup, Nestmate<ClassCopy> copy)
      throws IllegalAccessException {
    Label end = copy.code.newLabel();
    copy.pushField(field);
    copy.code.ifNull(end);
    if (Modifier.isFinal(field.getModifiers())) {
      MethodHandle setter = lookup.unreflectSetter(field);
      copy.pushConstant(MethodHandle.class, setter);
      pushOwnPart(field, copy);
      copy.call(setter);
    } else {
      pushOwnPart(field, copy);
      copy.putField(field);
    }
    copy.code.mark(end);
  }

  private static void pushOwnPart(Field field, Nestmate<ClassCopy> copy) {
    copy.pushHost();
    if (field.isAnnotationPresent(Cache.class)) {
      copy.code.push((String) null);
      return;
    }
    if (Fields.holdsKnownState(field) || field.getType().isArray()) {
      copy.pushConstant(ClassCopy.class, ClassCopy.atOnePlace(field.getType()));
    } else {
      copy.pushChoice(ClassCopy.forOnePlace(), field);
    }
    copy.code.loadArg(0);
    copy.pushField(field);
    copy.call(ClassCopy.class, "Object copy(" + COPIER + ", Object)");
    copy.code.checkCast(Type.getType(field.getType()));
  }

  private static boolean isValue(Class<?> type) {
    return type.isPrimitive()
        || type.isRecord()
        || type == String.class
        || Enum.class.isAssignableFrom(type)
        || Number.class.isAssignableFrom(type)
        || Constant.class.isAssignableFrom(type);
  }
}
