package lnetlab.lnd;

/** A node's parts when they are all in one place, so that an effect can be a plain call. */
public interface LocalParts {
  void toNode(int ni, NodeEvent event, Effects out);

  void toInterface(int ni, InterfaceEvent event, Effects out);

  void toEndpoint(int ni, int number, EndpointPart.Event event, Effects out);

  void toTransaction(int ni, int number, TransactionPart.Event event, Effects out);
}
