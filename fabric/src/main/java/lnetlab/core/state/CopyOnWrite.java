package lnetlab.core.state;

import org.jspecify.annotations.Nullable;

/**
 * Holds a piece of state that many steps leave alone. Copies share the piece and its hash until one
 * of them asks to change it. Nothing outside the piece may refer to anything in it.
 */
public final class CopyOnWrite<T extends State> implements State, Summarised {
  @NotHashed("the summary has its hash")
  private T piece;

  /** Present while another holder has the same piece. */
  @Cache private @Nullable Copier copier;

  @Cache private @Nullable PieceHash hash;

  public CopyOnWrite(T piece) {
    this.piece = piece;
  }

  /** The piece, which the caller must not change. */
  public T read() {
    return piece;
  }

  /** The piece, which the caller may change until it is next hashed or shared. */
  public T own() {
    if (copier != null) {
      piece = copier.afresh().copy(piece);
      copier = null;
    }
    if (hash != null) {
      hash = null;
    }
    return piece;
  }

  /** Another holder of the same piece. Whichever changes it uses this copier first. */
  public CopyOnWrite<T> share(Copier later) {
    CopyOnWrite<T> other = new CopyOnWrite<>(piece);
    other.copier = later;
    other.hash = hash;
    copier = later;
    return other;
  }

  @Override
  public void summarise(Hasher hasher) {
    if (hash == null || !hasher.canReuse(hash)) {
      hash = hasher.hashApart(piece);
    }
    hasher.addPiece(hash);
  }
}
