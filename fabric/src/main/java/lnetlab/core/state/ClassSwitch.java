package lnetlab.core.state;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.util.ArrayList;
import java.util.List;

/**
 * A call that depends on the class of its second argument, and learns the classes that come to it.
 *
 * <p>A field holds few classes in practice. Comparing with those takes a nanosecond, and lets the
 * JIT inline what follows. Looking the class up and calling through a pointer takes twenty.
 */
final class ClassSwitch extends MutableCallSite {
  /** Makes the handle for values of one class. */
  interface Deriver {
    MethodHandle handleFor(Class<?> type) throws ReflectiveOperationException;
  }

  /** Any further classes take the general way. */
  private static final int MOST_CLASSES = 48;

  private static final MethodHandle HAS_CLASS =
      Fields.method(ClassSwitch.class, "hasClass", Class.class, Object.class);
  private static final MethodHandle LEARN = Fields.method(ClassSwitch.class, "learn", Object.class);

  private final Deriver deriver;
  private final MethodHandle general;
  private final MethodHandle unknown;
  private final List<Case> cases = new ArrayList<>();

  private record Case(Class<?> type, MethodHandle handle) {}

  private ClassSwitch(MethodHandle general, Deriver deriver) {
    super(general.type());
    this.deriver = deriver;
    this.general = general;
    unknown = MethodHandles.foldArguments(general, 1, LEARN.bindTo(this));
    setTarget(unknown);
  }

  /** A handle that does what the general one does. Neither takes null. */
  static MethodHandle of(MethodHandle general, Deriver deriver) {
    return new ClassSwitch(general, deriver).dynamicInvoker();
  }

  static boolean hasClass(Class<?> type, Object value) {
    return value.getClass() == type;
  }

  synchronized void learn(Object value) throws ReflectiveOperationException {
    if (cases.size() == MOST_CLASSES
        || cases.stream().anyMatch(each -> hasClass(each.type(), value))) {
      return;
    }
    cases.add(0, new Case(value.getClass(), deriver.handleFor(value.getClass()).asType(type())));
    MethodHandle chain = cases.size() == MOST_CLASSES ? general : unknown;
    for (Case each : cases) {
      MethodHandle test =
          MethodHandles.dropArguments(HAS_CLASS.bindTo(each.type()), 0, type().parameterType(0));
      chain = MethodHandles.guardWithTest(test, each.handle(), chain);
    }
    setTarget(chain);
  }
}
