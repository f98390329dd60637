package lnetlab.core.state;

import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * Writes a class of one method, which may read the private fields of a host class.
 *
 * <p>Method handles could be combined to do the same, but the JIT needs tens of seconds to make
 * those fast, and most searches are over by then.
 */
public final class Nestmate<T> {
  private static final Method CONSTRUCTOR = Method.getMethod("void <init>()");
  private static final Handle CLASS_DATA =
      new Handle(
          Opcodes.H_INVOKESTATIC,
          Type.getInternalName(MethodHandles.class),
          "classDataAt",
          publicMethod(MethodHandles.class, "classDataAt").getDescriptor(),
          false);

  /** The body of the method. */
  public final GeneratorAdapter code;

  private final Class<?> host;
  private final Class<T> parent;
  private final Type self;
  private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
  private final GeneratorAdapter initializer;
  private final List<Object> constants = new ArrayList<>();

  /** The method is the parent's of this name. */
  public Nestmate(Class<?> host, Class<T> parent, String method) {
    this.host = host;
    this.parent = parent;
    self = Type.getObjectType(Type.getInternalName(host) + "$" + parent.getSimpleName());
    writer.visit(
        Opcodes.V17,
        Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL,
        self.getInternalName(),
        null,
        Type.getInternalName(parent),
        null);
    GeneratorAdapter constructor = begin(Opcodes.ACC_PUBLIC, CONSTRUCTOR);
    constructor.loadThis();
    constructor.invokeConstructor(Type.getType(parent), CONSTRUCTOR);
    end(constructor);
    initializer = begin(Opcodes.ACC_STATIC, Method.getMethod("void <clinit>()"));
    code = begin(Opcodes.ACC_PUBLIC, publicMethod(parent, method));
  }

  /** It goes through a static field, since Java 17 compiles no dynamic constant before its use. */
  public <C> void pushConstant(Class<C> type, C value) {
    String name = "constant" + constants.size();
    String descriptor = Type.getDescriptor(type);
    writer.visitField(Opcodes.ACC_STATIC | Opcodes.ACC_FINAL, name, descriptor, null, null);
    initializer.visitLdcInsn(
        new ConstantDynamic(ConstantDescs.DEFAULT_NAME, descriptor, CLASS_DATA, constants.size()));
    initializer.putStatic(self, name, Type.getType(type));
    constants.add(value);
    code.getStatic(self, name, Type.getType(type));
  }

  /** Pushes the method's second argument, which is of the host class. */
  void pushHost() {
    code.loadArg(1);
    code.checkCast(Type.getType(host));
  }

  public void pushField(Field field) {
    pushHost();
    code.getField(Type.getType(host), field.getName(), Type.getType(field.getType()));
  }

  /** Pushes what the switch picks for a field's value. The JIT then profiles each field's call. */
  void pushChoice(ClassSwitch<T> choices, Field field) {
    pushConstant(ClassSwitch.class, choices);
    pushField(field);
    call(ClassSwitch.class, "Object of(Object)");
    code.checkCast(Type.getType(parent));
  }

  void putField(Field field) {
    code.putField(Type.getType(host), field.getName(), Type.getType(field.getType()));
  }

  public void call(Class<?> owner, String signature) {
    if (owner.isInterface()) {
      code.invokeInterface(Type.getType(owner), Method.getMethod(signature));
    } else {
      code.invokeVirtual(Type.getType(owner), Method.getMethod(signature));
    }
  }

  /** Calls a static method of the parent. */
  public void callInherited(String signature) {
    code.invokeStatic(Type.getType(parent), Method.getMethod(signature));
  }

  /** The handle must have been pushed before its arguments. */
  void call(MethodHandle handle) {
    code.invokeVirtual(
        Type.getType(MethodHandle.class),
        new Method("invokeExact", handle.type().toMethodDescriptorString()));
  }

  /** Ends the method, and gives the one instance. */
  public T instantiate() {
    end(code);
    end(initializer);
    try {
      Class<?> defined =
          MethodHandles.privateLookupIn(host, MethodHandles.lookup())
              .defineHiddenClassWithClassData(
                  writer.toByteArray(), constants, true, MethodHandles.Lookup.ClassOption.NESTMATE)
              .lookupClass();
      return parent.cast(defined.getConstructor().newInstance());
    } catch (ReflectiveOperationException failure) {
      throw new IllegalArgumentException("no code can be derived for " + host, failure);
    }
  }

  private GeneratorAdapter begin(int access, Method method) {
    return new GeneratorAdapter(access, method, null, null, writer);
  }

  private static void end(GeneratorAdapter method) {
    method.returnValue();
    method.endMethod();
  }

  private static Method publicMethod(Class<?> owner, String name) {
    return Stream.of(owner.getMethods())
        .filter(each -> each.getName().equals(name))
        .map(Method::getMethod)
        .findFirst()
        .orElseThrow();
  }
}
