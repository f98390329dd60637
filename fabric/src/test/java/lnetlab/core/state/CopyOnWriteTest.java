package lnetlab.core.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class CopyOnWriteTest {
  private static final long SECOND = 1_000_000_000L;

  private static final class Piece implements State, Summarised {
    @PointInTime long began;

    @PointInTime(expires = true)
    long due;

    @NotHashed("the summary has its age")
    long second;

    @Nullable CopyOnWrite<Piece> inner;

    @Override
    public void summarise(Hasher hasher) {
      hasher.add(Math.min(2, hasher.second() - second));
    }
  }

  private static CopyOnWrite<Piece> piece(
      long began, long due, @Nullable CopyOnWrite<Piece> inner) {
    Piece piece = new Piece();
    piece.began = began;
    piece.due = due;
    piece.inner = inner;
    return new CopyOnWrite<>(piece);
  }

  private static long hashAt(long now, Object state) {
    return new Hasher().relativeTo(now).addWhole(state).value();
  }

  @Test
  void aKeptHashEqualsAFreshOneAtAnyOtherTime() {
    CopyOnWrite<Piece> kept = piece(5, 100, piece(7, 50, null));
    LongStream.of(10, 11, 49, 50, 51, 20, 100, 101, SECOND - 1, SECOND, 3 * SECOND, 12)
        .forEach(
            now ->
                assertThat(hashAt(now, kept))
                    .as("at %d", now)
                    .isEqualTo(hashAt(now, piece(5, 100, piece(7, 50, null)))));
  }

  @Test
  void onlyTheDistanceOfATimeFromNowMatters() {
    assertThat(hashAt(10, piece(5, 100, null)))
        .isEqualTo(hashAt(20, piece(15, 110, null)))
        .isNotEqualTo(hashAt(20, piece(15, 111, null)));
  }

  @Test
  void timesDoNotCancelOutBetweenPiecesOfOneShape() {
    assertThat(hashAt(0, piece(1, 9, piece(2, 9, null))))
        .isNotEqualTo(hashAt(0, piece(2, 9, piece(1, 9, null))));
    assertThat(hashAt(0, List.of(piece(1, 9, null), piece(4, 9, null))))
        .isNotEqualTo(hashAt(0, List.of(piece(2, 9, null), piece(3, 9, null))));
  }

  @Test
  void aChangeShowsInNeitherTheOtherHolderNorItsHash() {
    CopyOnWrite<Piece> first = piece(5, 100, piece(7, 50, null));
    long before = hashAt(10, first);
    CopyOnWrite<Piece> second = first.share(new Copier());
    assertThat(second.read()).isSameAs(first.read());

    first.own().inner.own().began++;

    assertThat(second.read().inner.read().began).isEqualTo(7);
    assertThat(hashAt(10, second)).isEqualTo(before);
    assertThat(hashAt(10, first)).isNotEqualTo(before);
  }
}
