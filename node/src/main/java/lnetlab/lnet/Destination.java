package lnetlab.lnet;

/** Where a PUT or a GET is addressed, and the local endpoint that it leaves from. */
public record Destination(int node, int portal, long matchBits, int localEndpoint) {}
