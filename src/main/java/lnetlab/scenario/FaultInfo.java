package lnetlab.scenario;

import java.util.Map;
import java.util.stream.IntStream;
import lnetlab.core.time.Span;
import lnetlab.host.Software;

/**
 * A fault as the conductor sees it.
 *
 * @param nodes the nodes that it acts on from inside, or that it powers off
 * @param upgrades what each of them boots into afterwards, where that changes
 * @param summary a few words for people, such as {@code power-off of server}
 * @param place its file and line
 * @param drawn whether {@code chaos} drew it
 */
public record FaultInfo(
    int number,
    FaultKind kind,
    Span span,
    int[] nodes,
    Map<Integer, Software> upgrades,
    String summary,
    String place,
    boolean drawn) {
  public boolean actsOn(int node) {
    return IntStream.of(nodes).anyMatch(each -> each == node);
  }
}
