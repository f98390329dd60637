package lnetlab.core.state;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Copies {@link State} so that the copy shares nothing that can change. How is derived from each
 * class's fields. Records never change, and neither do the arrays in them.
 */
public final class Copier {
  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
  private static final MethodType MEND =
      MethodType.methodType(void.class, Object.class, Copier.class);

  /** A shallow copy, and what then gives it its own parts. */
  private record Recipe(MethodHandle shallow, MethodHandle mend) {}

  private static final ClassValue<Recipe> RECIPES =
      new ClassValue<>() {
        @Override
        protected Recipe computeValue(Class<?> type) {
          try {
            return recipeFor(type);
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
    int number = original instanceof Shared ? visited.visit(original) : -1;
    if (number >= 0) {
      return (T) copies.get(number);
    }
    Recipe recipe = RECIPES.get(original.getClass());
    try {
      Object copy = recipe.shallow().invokeExact((Object) original);
      if (original instanceof Shared) {
        copies.add(copy);
      }
      recipe.mend().invokeExact(copy, this);
      return (T) copy;
    } catch (Throwable failure) {
      throw Fields.unchecked(failure);
    }
  }

  private static Recipe recipeFor(Class<?> type) throws ReflectiveOperationException {
    List<MethodHandle> steps = new ArrayList<>();
    for (Field field : Fields.of(type)) {
      if (field.isAnnotationPresent(Cache.class) || !isValue(field.getType())) {
        steps.add(replacing(field));
      }
    }
    MethodHandle shallow =
        MethodHandles.privateLookupIn(type, LOOKUP)
            .findVirtual(type, "clone", MethodType.methodType(Object.class));
    return new Recipe(
        shallow.asType(MethodType.methodType(Object.class, Object.class)),
        Fields.inTurn(steps, MEND));
  }

  private static MethodHandle replacing(Field field) throws ReflectiveOperationException {
    MethodHandle setter =
        LOOKUP
            .unreflectSetter(field)
            .asType(MethodType.methodType(void.class, Object.class, Object.class));
    if (field.isAnnotationPresent(Cache.class)) {
      return MethodHandles.dropArguments(
          MethodHandles.insertArguments(setter, 1, (Object) null), 1, Copier.class);
    }
    MethodHandle own =
        MethodHandles.filterArguments(
            LOOKUP.findVirtual(
                Copier.class, "copyAny", MethodType.methodType(Object.class, Object.class)),
            1,
            LOOKUP
                .unreflectGetter(field)
                .asType(MethodType.methodType(Object.class, Object.class)));
    return MethodHandles.permuteArguments(
        MethodHandles.collectArguments(setter, 1, own), MEND, 0, 1, 0);
  }

  private static boolean isValue(Class<?> type) {
    return type.isPrimitive()
        || type.isRecord()
        || type.isEnum()
        || Constant.class.isAssignableFrom(type);
  }

  @Nullable Object copyAny(@Nullable Object value) {
    if (value == null || value instanceof Record) {
      return value;
    } else if (value instanceof ArrayList<?> items) {
      return items.isEmpty() ? new ArrayList<>() : copyInto(new ArrayList<>(items.size()), items);
    } else if (value instanceof Object[] items) {
      return copyItems(items.clone());
    } else if (value instanceof int[] numbers) {
      return numbers.clone();
    } else if (value instanceof long[] numbers) {
      return numbers.clone();
    } else if (value instanceof BitSet bits) {
      return bits.clone();
    }
    return value instanceof State state ? copy(state) : copyRare(value);
  }

  private Object copyRare(Object value) {
    if (value instanceof Int2IntOpenHashMap numbers) {
      return numbers.clone();
    } else if (value instanceof Long2LongOpenHashMap numbers) {
      return numbers.clone();
    } else if (value instanceof Long2ObjectOpenHashMap<?> map) {
      return copyValues(map.clone());
    } else if (value instanceof ArrayDeque<?> items) {
      return copyInto(new ArrayDeque<>(items.size()), items);
    } else if (value instanceof TreeMap<?, ?> map) {
      return copyValues(new TreeMap<>(map));
    } else if (value instanceof LinkedHashMap<?, ?> map) {
      return copyValues(new LinkedHashMap<>(map));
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

  private Collection<@Nullable Object> copyInto(
      Collection<@Nullable Object> copy, Collection<?> items) {
    for (Object item : items) {
      copy.add(copyAny(item));
    }
    return copy;
  }

  private @Nullable Object[] copyItems(@Nullable Object[] items) {
    for (int i = 0; i < items.length; i++) {
      items[i] = copyAny(items[i]);
    }
    return items;
  }

  @SuppressWarnings("unchecked") // Each value is replaced by one of its own class.
  private <V> Map<?, V> copyValues(Map<?, V> map) {
    if (!map.isEmpty()) {
      map.replaceAll((key, value) -> (V) requireNonNull(copyAny(value)));
    }
    return map;
  }
}
