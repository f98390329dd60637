package lnetlab.kernel;

import lnetlab.core.time.Action;

/**
 * Tells a node that one of its faults has begun or ended.
 *
 * @param carriedOver whether it began before this boot
 */
public record FaultEdge(int fault, boolean active, boolean carriedOver) implements Action {}
