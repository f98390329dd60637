package lnetlab.core.state;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Copies {@link State} so that no change to the copy shows in the original. How is derived from
 * each class's fields. Records never change, and neither do the arrays in them.
 */
public final class Copier {
  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
  private static final MethodType COPY =
      MethodType.methodType(Object.class, Copier.class, Object.class);
  private static final MethodType MEND =
      MethodType.methodType(void.class, Object.class, Copier.class);

  /** One lookup by class, since a chain of tests for interfaces is slow. */
  private static final ClassValue<MethodHandle> HANDLES =
      new ClassValue<>() {
        @Override
        protected MethodHandle computeValue(Class<?> type) {
          try {
            if (type == CopyOnWrite.class) {
              return own("share");
            }
            return State.class.isAssignableFrom(type) ? handleFor(type) : own("copyRare");
          } catch (ReflectiveOperationException failure) {
            throw new IllegalArgumentException(type + " cannot be copied", failure);
          }
        }
      };

  private final Visited visited = new Visited();
  private final List<Object> copies = new ArrayList<>();

  /** Forgets the shared objects that it has copied, to start on another state. */
  public Copier afresh() {
    visited.clear();
    copies.clear();
    return this;
  }

  @SuppressWarnings("unchecked") // A clone has its original's class.
  public <T extends State> T copy(T original) {
    return (T) requireNonNull(copyAny(original));
  }

  /** It makes a shallow copy, and then gives that its own parts. */
  private static MethodHandle handleFor(Class<?> type) throws ReflectiveOperationException {
    boolean shared = Shared.class.isAssignableFrom(type);
    List<MethodHandle> steps = new ArrayList<>();
    if (shared) {
      steps.add(LOOKUP.findStatic(Copier.class, "remember", MEND));
    }
    for (Field field : Fields.of(type)) {
      if (field.isAnnotationPresent(Cache.class) || !isValue(field.getType())) {
        steps.add(replacing(field));
      }
    }
    MethodHandle shallow =
        MethodHandles.privateLookupIn(type, LOOKUP)
            .findVirtual(type, "clone", MethodType.methodType(Object.class))
            .asType(MethodType.methodType(Object.class, Object.class));
    MethodHandle mended =
        MethodHandles.foldArguments(
            MethodHandles.dropArguments(MethodHandles.identity(Object.class), 1, Copier.class),
            Fields.inTurn(steps, MEND));
    MethodHandle fresh =
        MethodHandles.filterArguments(
            MethodHandles.permuteArguments(mended, COPY, 1, 0), 1, shallow);
    return shared
        ? MethodHandles.guardWithTest(
            LOOKUP.findVirtual(
                Copier.class, "isNew", MethodType.methodType(boolean.class, Object.class)),
            fresh,
            own("copyMadeOf"))
        : fresh;
  }

  private static MethodHandle replacing(Field field) throws ReflectiveOperationException {
    Class<?> type = field.getType();
    MethodHandle setter =
        MethodHandles.explicitCastArguments(
            LOOKUP.unreflectSetter(field),
            MethodType.methodType(void.class, Object.class, Object.class));
    if (field.isAnnotationPresent(Cache.class)) {
      return MethodHandles.dropArguments(
          MethodHandles.insertArguments(setter, 1, (Object) null), 1, Copier.class);
    }
    // Every cycle passes through shared state, so other state of a known class can be inlined.
    boolean known =
        State.class.isAssignableFrom(type)
            && Modifier.isFinal(type.getModifiers())
            && !Shared.class.isAssignableFrom(type)
            && type != field.getDeclaringClass();
    MethodHandle copier =
        known
            ? MethodHandles.guardWithTest(
                MethodHandles.dropArguments(
                    LOOKUP.findStatic(
                        Objects.class,
                        "nonNull",
                        MethodType.methodType(boolean.class, Object.class)),
                    0,
                    Copier.class),
                HANDLES.get(type),
                MethodHandles.empty(COPY))
            : own("copyAny");
    MethodHandle part =
        MethodHandles.filterArguments(
            copier,
            1,
            LOOKUP
                .unreflectGetter(field)
                .asType(MethodType.methodType(Object.class, Object.class)));
    return MethodHandles.permuteArguments(
        MethodHandles.collectArguments(setter, 1, part), MEND, 0, 1, 0);
  }

  private static MethodHandle own(String name) throws ReflectiveOperationException {
    return LOOKUP.findVirtual(
        Copier.class, name, MethodType.methodType(Object.class, Object.class));
  }

  private static boolean isValue(Class<?> type) {
    return type.isPrimitive()
        || type.isRecord()
        || type.isEnum()
        || Constant.class.isAssignableFrom(type);
  }

  Object share(Object holder) {
    return ((CopyOnWrite<?>) holder).share(this);
  }

  boolean isNew(Object shared) {
    return visited.visit(shared) < 0;
  }

  static void remember(Object copy, Copier copier) {
    copier.copies.add(copy);
  }

  Object copyMadeOf(Object shared) {
    return copies.get(visited.visit(shared));
  }

  @Nullable Object copyAny(@Nullable Object value) {
    if (value == null || value instanceof Record) {
      return value;
    } else if (value instanceof ArrayList<?> items) {
      return copyList(items);
    } else if (value instanceof Object[] items) {
      return items.length == 0 ? items : copyItems(items.clone());
    } else if (value instanceof int[] numbers) {
      return numbers.clone();
    } else if (value instanceof long[] numbers) {
      return numbers.clone();
    }
    try {
      return HANDLES.get(value.getClass()).invokeExact(this, value);
    } catch (Throwable failure) {
      throw Fields.unchecked(failure);
    }
  }

  Object copyRare(Object value) {
    if (value instanceof BitSet bits) {
      return bits.clone();
    } else if (value instanceof LinkedHashMap<?, ?> map) {
      return copyMap(map, new LinkedHashMap<>(2 * map.size()));
    } else if (value instanceof TreeMap<?, ?> map) {
      return copyMap(map, new TreeMap<>());
    } else if (value instanceof ArrayDeque<?> items) {
      Deque<Object> copy = new ArrayDeque<>(items.size());
      items.forEach(item -> copy.add(requireNonNull(copyAny(item))));
      return copy;
    } else if (value instanceof Int2IntOpenHashMap numbers) {
      return numbers.clone();
    } else if (value instanceof Long2LongOpenHashMap numbers) {
      return numbers.clone();
    } else if (value instanceof Long2ObjectOpenHashMap<?> map) {
      return copyValues(map.clone());
    } else if (value instanceof List<?>
        || value instanceof Enum<?>
        || value instanceof Number
        || value instanceof String
        || value instanceof Constant) {
      // Any list but an ArrayList is taken to be an unmodifiable one of records.
      return value;
    }
    throw new IllegalArgumentException(
        value.getClass() + " is not a record, a State or a container");
  }

  private List<@Nullable Object> copyList(List<?> items) {
    List<@Nullable Object> copy = new ArrayList<>(items.size());
    for (int i = 0; i < items.size(); i++) {
      copy.add(copyAny(items.get(i)));
    }
    return copy;
  }

  private @Nullable Object[] copyItems(@Nullable Object[] items) {
    for (int i = 0; i < items.length; i++) {
      if (items[i] != null) {
        items[i] = copyAny(items[i]);
      }
    }
    return items;
  }

  private Map<Object, Object> copyMap(Map<?, ?> map, Map<Object, Object> copy) {
    map.forEach((key, value) -> copy.put(key, requireNonNull(copyAny(value))));
    return copy;
  }

  @SuppressWarnings("unchecked") // Each value is replaced by one of its own class.
  private <V> Map<?, V> copyValues(Map<?, V> map) {
    if (!map.isEmpty()) {
      map.replaceAll((key, value) -> (V) requireNonNull(copyAny(value)));
    }
    return map;
  }
}
