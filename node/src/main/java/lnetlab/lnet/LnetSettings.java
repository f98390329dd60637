package lnetlab.lnet;

/** LNet's tunables on one node. */
public record LnetSettings(int credits, int peerCredits, long responseTimeout) {}
