package lnetlab.node.actor;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import lnetlab.lnd.PartPort;
import org.jspecify.annotations.Nullable;

/** One call of a port, as a message. The port's own method says what it means. */
record Call(Callee callee, Method method, @Nullable Object @Nullable [] arguments) {
  /** The kinds of port. */
  enum Kind {
    NODE,
    NIC,
    LNET,
    PARTS,
    DRIVER,
    ENDPOINT,
    TRANSACTION
  }

  /** A port of one of the node's interfaces. The last two numbers are 0 where its kind has none. */
  record Callee(Kind kind, int ni, int endpoint, int transaction) {}

  boolean isOneWay() {
    return method.isAnnotationPresent(PartPort.OneWay.class);
  }

  void makeOn(Object part) {
    try {
      // A driver's ports are its own, and are not public.
      method.setAccessible(true);
      method.invoke(part, arguments);
    } catch (InvocationTargetException thrown) {
      throw thrown.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(thrown.getCause());
    } catch (IllegalAccessException refused) {
      throw new IllegalStateException(refused);
    }
  }
}
