package lnetlab.lnet;

/**
 * What {@code lnetctl} may set on an interface beyond its driver's {@code Tunables}. Each is {@link
 * #UNSET} if it follows the module's parameter. The last two are only shown.
 */
public record NetOptions(int peerTimeout, int peerBufferCredits, int connsPerPeer, int tos) {
  public static final int UNSET = -1;
  public static final NetOptions NONE = new NetOptions(UNSET, UNSET, UNSET, UNSET);

  public NetOptions withConnsPerPeer(int count) {
    return new NetOptions(peerTimeout, peerBufferCredits, count, tos);
  }
}
