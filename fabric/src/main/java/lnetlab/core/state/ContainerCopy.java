package lnetlab.core.state;

import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies arrays, bit sets and collections, with what they hold. Keys never change. */
@SuppressWarnings({"NonApiType", "unchecked"}) // The exact class picks the method, and is kept.
final class ContainerCopy extends ClassCopy {
  private enum Kind {
    INTS(int[].class),
    LONGS(long[].class),
    BIT_SET(BitSet.class),
    INT_MAP(Int2IntOpenHashMap.class),
    LONG_MAP(Long2LongOpenHashMap.class),
    OBJECTS(Object[].class),
    ARRAY_LIST(ArrayList.class),
    DEQUE(ArrayDeque.class),
    LINKED_MAP(LinkedHashMap.class),
    TREE_MAP(TreeMap.class),
    OBJECT_MAP(Long2ObjectOpenHashMap.class);

    private final Class<?> type;

    Kind(Class<?> type) {
      this.type = type;
    }

    static Optional<Kind> of(Class<?> type) {
      return Stream.of(values()).filter(kind -> kind.type.isAssignableFrom(type)).findFirst();
    }
  }

  private final Kind kind;
  private final ClassSwitch<ClassCopy> items = forOnePlace();

  ContainerCopy(Class<?> type) {
    kind = Kind.of(type).orElseThrow();
  }

  static boolean takes(Class<?> type) {
    return Kind.of(type).isPresent();
  }

  @Override
  public Object copy(Copier copier, Object all) {
    return switch (kind) {
      case INTS -> ((int[]) all).length == 0 ? all : ((int[]) all).clone();
      case LONGS -> ((long[]) all).length == 0 ? all : ((long[]) all).clone();
      case BIT_SET -> ((BitSet) all).clone();
      case INT_MAP -> ((Int2IntOpenHashMap) all).clone();
      case LONG_MAP -> ((Long2LongOpenHashMap) all).clone();
      case OBJECTS -> copyAll(copier, (Object[]) all);
      case ARRAY_LIST -> copyAll(copier, (ArrayList<?>) all);
      case DEQUE -> copyAll(copier, (ArrayDeque<?>) all);
      case LINKED_MAP -> copyAll(copier, (LinkedHashMap<?, ?>) all);
      case TREE_MAP -> copyAll(copier, (TreeMap<?, ?>) all);
      case OBJECT_MAP -> copyAll(copier, (Long2ObjectOpenHashMap<?>) all);
    };
  }

  private Object copyItem(Copier copier, Object item) {
    return items.of(item).copy(copier, item);
  }

  private Object copyAll(Copier copier, @Nullable Object[] all) {
    @Nullable Object[] copy = all.length == 0 ? all : all.clone();
    for (int i = 0; i < all.length; i++) {
      Object own = all[i] == null ? null : copyItem(copier, all[i]);
      if (own != all[i]) {
        copy[i] = own;
      }
    }
    return copy;
  }

  private Object copyAll(Copier copier, ArrayList<?> all) {
    List<Object> copy = new ArrayList<>(all.size());
    for (int i = 0; i < all.size(); i++) {
      copy.add(copyItem(copier, all.get(i)));
    }
    return copy;
  }

  private Object copyAll(Copier copier, ArrayDeque<?> all) {
    ArrayDeque<Object> copy = new ArrayDeque<>(all.size());
    for (Object each : all) {
      copy.add(copyItem(copier, each));
    }
    return copy;
  }

  private Object copyAll(Copier copier, LinkedHashMap<?, ?> map) {
    Map<Object, Object> copy = new LinkedHashMap<>(2 * map.size());
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      copy.put(entry.getKey(), copyItem(copier, entry.getValue()));
    }
    return copy;
  }

  private Object copyAll(Copier copier, TreeMap<?, ?> map) {
    return map.isEmpty() ? new TreeMap<>() : withOwnValues(copier, (Map<?, Object>) map.clone());
  }

  private Object copyAll(Copier copier, Long2ObjectOpenHashMap<?> map) {
    return withOwnValues(copier, (Map<?, Object>) map.clone());
  }

  private Object withOwnValues(Copier copier, Map<?, Object> map) {
    if (!map.isEmpty()) {
      for (Map.Entry<?, Object> entry : map.entrySet()) {
        entry.setValue(copyItem(copier, entry.getValue()));
      }
    }
    return map;
  }
}
