package lnetlab.core.state;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hashes arrays, bit sets and collections by what they hold. */
@SuppressWarnings("NonApiType") // The exact class picks the method.
final class ContainerHash extends ClassHash {
  /** The more specific types come first. */
  private enum Kind {
    INTS(int[].class),
    LONGS(long[].class),
    BYTES(byte[].class),
    BIT_SET(BitSet.class),
    BIG_INTEGER(BigInteger.class),
    OBJECTS(Object[].class),
    ARRAY_LIST(ArrayList.class),
    COLLECTION(Collection.class),
    SORTED_MAP(SortedMap.class),
    LINKED_MAP(LinkedHashMap.class),
    MAP(Map.class);

    private final Class<?> type;

    Kind(Class<?> type) {
      this.type = type;
    }

    static Optional<Kind> of(Class<?> type) {
      return Stream.of(values()).filter(kind -> kind.type.isAssignableFrom(type)).findFirst();
    }
  }

  private final Kind kind;
  private final ClassSwitch<ClassHash> items = forOnePlace();

  ContainerHash(Class<?> type) {
    kind = Kind.of(type).orElseThrow();
  }

  static boolean takes(Class<?> type) {
    return Kind.of(type).isPresent();
  }

  @Override
  public void add(Hasher hasher, Object value) {
    switch (kind) {
      case INTS -> addAll(hasher, (int[]) value);
      case LONGS -> addAll(hasher, (long[]) value);
      case BYTES -> addAll(hasher, (byte[]) value);
      case BIT_SET -> addAll(hasher, (BitSet) value);
      case BIG_INTEGER -> addAll(hasher, (BigInteger) value);
      case OBJECTS -> addAll(hasher, (Object[]) value);
      case ARRAY_LIST -> addAll(hasher, (ArrayList<?>) value);
      case COLLECTION -> addAll(hasher, (Collection<?>) value);
      case SORTED_MAP -> addAll(hasher, (SortedMap<?, ?>) value);
      case LINKED_MAP -> addAll(hasher, (LinkedHashMap<?, ?>) value);
      case MAP -> addAll(hasher, (Map<?, ?>) value);
    }
  }

  private void addItem(Hasher hasher, Object item) {
    items.of(item).add(hasher, item);
  }

  private void addAll(Hasher hasher, int[] numbers) {
    for (int number : numbers) {
      hasher.add(number);
    }
    hasher.add(numbers.length);
  }

  /** These arrays grow ahead of their use, so zeros and the length say nothing. */
  private void addAll(Hasher hasher, long[] numbers) {
    for (int i = 0; i < numbers.length; i++) {
      if (numbers[i] != 0) {
        hasher.add(i).add(numbers[i]);
      }
    }
    hasher.add(-1);
  }

  private void addAll(Hasher hasher, byte[] bytes) {
    hasher.add(Arrays.hashCode(bytes));
  }

  /** The same goes for nulls. */
  private void addAll(Hasher hasher, @Nullable Object[] all) {
    for (int i = 0; i < all.length; i++) {
      if (all[i] != null) {
        addItem(hasher.add(i), all[i]);
      }
    }
    hasher.add(-1);
  }

  private void addAll(Hasher hasher, BitSet bits) {
    for (int bit = bits.nextSetBit(0); bit >= 0; bit = bits.nextSetBit(bit + 1)) {
      hasher.add(bit);
    }
    hasher.add(-1);
  }

  private void addAll(Hasher hasher, BigInteger bits) {
    if (bits.signum() == 0) {
      hasher.add(0);
    } else {
      addAll(hasher, bits.toByteArray());
    }
  }

  private void addAll(Hasher hasher, ArrayList<?> all) {
    for (int i = 0; i < all.size(); i++) {
      addItem(hasher, all.get(i));
    }
    hasher.add(all.size());
  }

  private void addAll(Hasher hasher, Collection<?> all) {
    if (!all.isEmpty()) {
      for (Object each : all) {
        addItem(hasher, each);
      }
    }
    hasher.add(all.size());
  }

  private void addAll(Hasher hasher, SortedMap<?, ?> map) {
    if (!map.isEmpty()) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        addAll(hasher, entry);
      }
    }
    hasher.add(map.size());
  }

  /** It has a loop of its own, so that the JIT sees one kind of iterator in each. */
  private void addAll(Hasher hasher, LinkedHashMap<?, ?> map) {
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      addAll(hasher, entry);
    }
    hasher.add(map.size());
  }

  /** A sum, since this map's order means nothing. */
  private void addAll(Hasher hasher, Map<?, ?> map) {
    long before = hasher.value();
    long start = hasher.startOfItem();
    long sum = 0;
    if (!map.isEmpty()) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        addAll(hasher.resume(start), entry);
        sum += Draw.mix(hasher.value());
      }
    }
    hasher.resume(before).add(sum);
  }

  private void addAll(Hasher hasher, Map.Entry<?, ?> entry) {
    addItem(hasher, entry.getKey());
    addItem(hasher, entry.getValue());
  }
}
