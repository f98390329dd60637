package lnetlab.core.state;

import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Copies arrays, bit sets and collections, with what they hold. Keys never change. */
@SuppressWarnings({"NonApiType", "unchecked"}) // The exact class picks the method, and is kept.
final class ContainerCopy {
  private static final List<Class<?>> OF_NUMBERS =
      List.of(
          int[].class,
          long[].class,
          BitSet.class,
          Int2IntOpenHashMap.class,
          Long2LongOpenHashMap.class);
  private static final List<Class<?>> OF_OBJECTS =
      List.of(
          Object[].class,
          ArrayList.class,
          ArrayDeque.class,
          LinkedHashMap.class,
          TreeMap.class,
          Long2ObjectOpenHashMap.class);

  private ContainerCopy() {}

  /** Null if it is none of these. Items are copied by a handle from the supplier. */
  static @Nullable MethodHandle handleFor(Class<?> type, Supplier<MethodHandle> items) {
    if (OF_NUMBERS.contains(type)) {
      return MethodHandles.dropArguments(
          Fields.method(ContainerCopy.class, "copy", type), 0, Copier.class);
    }
    for (Class<?> known : OF_OBJECTS) {
      if (known.isAssignableFrom(type)) {
        MethodHandle copy =
            Fields.method(ContainerCopy.class, "copy", MethodHandle.class, Copier.class, known)
                .bindTo(items.get());
        return copy.asType(copy.type().changeParameterType(1, type));
      }
    }
    return null;
  }

  static Object copy(int[] numbers) {
    return numbers.length == 0 ? numbers : numbers.clone();
  }

  static Object copy(long[] numbers) {
    return numbers.length == 0 ? numbers : numbers.clone();
  }

  static Object copy(BitSet bits) {
    return bits.clone();
  }

  static Object copy(Int2IntOpenHashMap numbers) {
    return numbers.clone();
  }

  static Object copy(Long2LongOpenHashMap numbers) {
    return numbers.clone();
  }

  static Object copy(MethodHandle item, Copier copier, @Nullable Object[] items) throws Throwable {
    @Nullable Object[] copy = items.length == 0 ? items : items.clone();
    for (int i = 0; i < items.length; i++) {
      Object own = item.invokeExact(copier, items[i]);
      if (own != items[i]) {
        copy[i] = own;
      }
    }
    return copy;
  }

  static Object copy(MethodHandle item, Copier copier, ArrayList<?> items) throws Throwable {
    List<Object> copy = new ArrayList<>(items.size());
    for (int i = 0; i < items.size(); i++) {
      copy.add(item.invokeExact(copier, (Object) items.get(i)));
    }
    return copy;
  }

  static Object copy(MethodHandle item, Copier copier, ArrayDeque<?> items) throws Throwable {
    ArrayDeque<Object> copy = new ArrayDeque<>(items.size());
    for (Object each : items) {
      copy.add(item.invokeExact(copier, each));
    }
    return copy;
  }

  static Object copy(MethodHandle item, Copier copier, LinkedHashMap<?, ?> map) throws Throwable {
    Map<Object, Object> copy = new LinkedHashMap<>(2 * map.size());
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      copy.put(entry.getKey(), item.invokeExact(copier, (Object) entry.getValue()));
    }
    return copy;
  }

  static Object copy(MethodHandle item, Copier copier, TreeMap<?, ?> map) throws Throwable {
    return map.isEmpty()
        ? new TreeMap<>()
        : withOwnValues(item, copier, (Map<?, Object>) map.clone());
  }

  static Object copy(MethodHandle item, Copier copier, Long2ObjectOpenHashMap<?> map)
      throws Throwable {
    return withOwnValues(item, copier, (Map<?, Object>) map.clone());
  }

  private static Object withOwnValues(MethodHandle item, Copier copier, Map<?, Object> map)
      throws Throwable {
    if (!map.isEmpty()) {
      for (Map.Entry<?, Object> entry : map.entrySet()) {
        entry.setValue(item.invokeExact(copier, entry.getValue()));
      }
    }
    return map;
  }
}
