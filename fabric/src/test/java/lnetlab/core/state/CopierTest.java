package lnetlab.core.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class CopierTest {
  private static final class Leaf implements State {
    int value;
  }

  private static final class Hub implements Shared {
    final List<Object> spokes = new ArrayList<>();
  }

  private static final class Root implements State {
    private final Leaf always = new Leaf();
    private final Hub hub = new Hub();
    private @Nullable Leaf sometimes;
    private @Nullable CopyOnWrite<Leaf> held;
    @Cache private @Nullable String memo = "memo";
  }

  private static final class WithASet implements State {
    final Set<String> names = new HashSet<>();
  }

  private static long hashOf(State state) {
    return new Hasher().addWhole(state).value();
  }

  @Test
  void aCopyHasItsOwnFinalPartsAndNoCache() {
    Root original = new Root();
    Root copy = new Copier().copy(original);
    assertThat(hashOf(copy)).isEqualTo(hashOf(original));
    assertThat(copy.memo).isNull();
    copy.always.value = 1;
    assertThat(original.always.value).isZero();
    assertThat(hashOf(copy)).isNotEqualTo(hashOf(original));
  }

  @Test
  void anAbsentPartStaysAbsentAndDiffersFromAnEmptyOne() {
    Root copy = new Copier().copy(new Root());
    assertThat(copy.sometimes).isNull();
    assertThat(copy.held).isNull();
    copy.sometimes = new Leaf();
    assertThat(hashOf(copy)).isNotEqualTo(hashOf(new Root()));
  }

  @Test
  void aCycleThroughSharedStateLeadsBackToTheCopy() {
    Root original = new Root();
    original.hub.spokes.addAll(List.of(original.hub, new Leaf(), "text"));
    Root copy = new Copier().copy(original);
    assertThat(copy.hub).isNotSameAs(original.hub).isSameAs(copy.hub.spokes.get(0));
    assertThat(copy.hub.spokes.get(1)).isNotSameAs(original.hub.spokes.get(1));
    assertThat(hashOf(copy)).isEqualTo(hashOf(original));
  }

  @Test
  void anUnknownContainerIsRefusedAndNotShared() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Copier().copy(new WithASet()))
        .withMessageContaining("HashSet");
  }
}
