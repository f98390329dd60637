package lnetlab.core.state;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hashes arrays, bit sets and collections by what they hold. */
@SuppressWarnings("NonApiType") // The exact class picks the method.
final class ContainerHash {
  private static final List<Class<?>> OF_NUMBERS =
      List.of(int[].class, long[].class, byte[].class, BitSet.class, BigInteger.class);

  /** The more specific types come first. */
  private static final List<Class<?>> OF_OBJECTS =
      List.of(
          Object[].class,
          ArrayList.class,
          Collection.class,
          SortedMap.class,
          LinkedHashMap.class,
          Map.class);

  private ContainerHash() {}

  /** Items, keys and values are hashed by a handle from the supplier. */
  static MethodHandle handleFor(Class<?> type, Supplier<MethodHandle> items) {
    for (Class<?> known : OF_NUMBERS) {
      if (known.isAssignableFrom(type)) {
        return Fields.method(ContainerHash.class, "add", Hasher.class, known);
      }
    }
    for (Class<?> known : OF_OBJECTS) {
      if (known.isAssignableFrom(type)) {
        MethodHandle add =
            Fields.method(ContainerHash.class, "add", MethodHandle.class, Hasher.class, known);
        // The exact class spares it a test for an interface, and calls through one.
        return add.bindTo(items.get())
            .asType(MethodType.methodType(void.class, Hasher.class, type));
      }
    }
    throw new IllegalArgumentException(type + " is not a record, a State or a container");
  }

  static void add(Hasher hasher, int[] numbers) {
    for (int number : numbers) {
      hasher.add(number);
    }
    hasher.add(numbers.length);
  }

  /** These arrays grow ahead of their use, so zeros and the length say nothing. */
  static void add(Hasher hasher, long[] numbers) {
    for (int i = 0; i < numbers.length; i++) {
      if (numbers[i] != 0) {
        hasher.add(i).add(numbers[i]);
      }
    }
    hasher.add(-1);
  }

  static void add(Hasher hasher, byte[] bytes) {
    hasher.add(Arrays.hashCode(bytes));
  }

  /** The same goes for nulls. */
  static void add(MethodHandle item, Hasher hasher, @Nullable Object[] items) throws Throwable {
    for (int i = 0; i < items.length; i++) {
      if (items[i] != null) {
        item.invokeExact(hasher.add(i), items[i]);
      }
    }
    hasher.add(-1);
  }

  static void add(Hasher hasher, BitSet bits) {
    for (int bit = bits.nextSetBit(0); bit >= 0; bit = bits.nextSetBit(bit + 1)) {
      hasher.add(bit);
    }
    hasher.add(-1);
  }

  static void add(Hasher hasher, BigInteger bits) {
    if (bits.signum() == 0) {
      hasher.add(0);
    } else {
      add(hasher, bits.toByteArray());
    }
  }

  static void add(MethodHandle item, Hasher hasher, ArrayList<?> items) throws Throwable {
    for (int i = 0; i < items.size(); i++) {
      item.invokeExact(hasher, (Object) items.get(i));
    }
    hasher.add(items.size());
  }

  static void add(MethodHandle item, Hasher hasher, Collection<?> items) throws Throwable {
    if (!items.isEmpty()) {
      for (Object each : items) {
        item.invokeExact(hasher, each);
      }
    }
    hasher.add(items.size());
  }

  static void add(MethodHandle item, Hasher hasher, SortedMap<?, ?> map) throws Throwable {
    if (!map.isEmpty()) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        add(item, hasher, entry);
      }
    }
    hasher.add(map.size());
  }

  /** It has a loop of its own, so that the JIT sees one kind of iterator in each. */
  static void add(MethodHandle item, Hasher hasher, LinkedHashMap<?, ?> map) throws Throwable {
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      add(item, hasher, entry);
    }
    hasher.add(map.size());
  }

  /** A sum, since this map's order means nothing. */
  static void add(MethodHandle item, Hasher hasher, Map<?, ?> map) throws Throwable {
    long before = hasher.value();
    long start = hasher.startOfItem();
    long sum = 0;
    if (!map.isEmpty()) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        add(item, hasher.resume(start), entry);
        sum += Draw.mix(hasher.value());
      }
    }
    hasher.resume(before).add(sum);
  }

  private static void add(MethodHandle item, Hasher hasher, Map.Entry<?, ?> entry)
      throws Throwable {
    item.invokeExact(hasher, (Object) entry.getKey());
    item.invokeExact(hasher, (Object) entry.getValue());
  }
}
