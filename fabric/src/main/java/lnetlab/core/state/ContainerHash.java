package lnetlab.core.state;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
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
import org.jspecify.annotations.Nullable;

/** Hashes arrays, bit sets and collections by what they hold. */
@SuppressWarnings("NonApiType") // The exact class picks the method.
final class ContainerHash {
  /** The more specific types come first. */
  private static final List<Class<?>> KNOWN =
      List.of(
          int[].class,
          long[].class,
          byte[].class,
          Object[].class,
          BitSet.class,
          BigInteger.class,
          ArrayList.class,
          Collection.class,
          SortedMap.class,
          LinkedHashMap.class,
          Map.class);

  private ContainerHash() {}

  static MethodHandle handleFor(Class<?> type) throws ReflectiveOperationException {
    Class<?> known =
        KNOWN.stream()
            .filter(each -> each.isAssignableFrom(type))
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        type + " is not a record, a State or a container"));
    return MethodHandles.lookup()
        .findStatic(
            ContainerHash.class, "add", MethodType.methodType(void.class, Hasher.class, known));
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
  static void add(Hasher hasher, @Nullable Object[] items) {
    for (int i = 0; i < items.length; i++) {
      if (items[i] != null) {
        hasher.add(i).addWhole(items[i]);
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
    add(hasher, bits.toByteArray());
  }

  static void add(Hasher hasher, ArrayList<?> items) {
    for (int i = 0; i < items.size(); i++) {
      hasher.addWhole(items.get(i));
    }
    hasher.add(items.size());
  }

  static void add(Hasher hasher, Collection<?> items) {
    if (!items.isEmpty()) {
      items.forEach(hasher::addWhole);
    }
    hasher.add(items.size());
  }

  static void add(Hasher hasher, SortedMap<?, ?> map) {
    addInOrder(hasher, map);
  }

  static void add(Hasher hasher, LinkedHashMap<?, ?> map) {
    addInOrder(hasher, map);
  }

  /** A sum, since this map's order means nothing. */
  static void add(Hasher hasher, Map<?, ?> map) {
    long before = hasher.value();
    long start = hasher.startOfItem();
    long sum = 0;
    if (!map.isEmpty()) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        sum +=
            Draw.mix(
                hasher.resume(start).addWhole(entry.getKey()).addWhole(entry.getValue()).value());
      }
    }
    hasher.resume(before).add(sum);
  }

  private static void addInOrder(Hasher hasher, Map<?, ?> map) {
    map.forEach((key, value) -> hasher.addWhole(key).addWhole(value));
    hasher.add(map.size());
  }
}
