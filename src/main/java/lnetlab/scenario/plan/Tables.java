package lnetlab.scenario.plan;

import java.util.stream.Stream;

/**
 * What the names in a fault are looked up in.
 *
 * @param hasFixedEnd whether the scenario's {@code until} is a time
 */
public record Tables(
    NodeTable nodes, OpTable ops, Hops hops, SoftwarePlanner software, boolean hasFixedEnd) {
  /** The hops that a stream's messages may take, to any of its servers. */
  public Stream<Hops.Hop> hopsOf(OpTable.Source source) {
    return ops.serversOf(source.plan()).stream()
        .flatMap(target -> hops.between(source.initiator(), target).stream());
  }
}
