package dev.loopopt.transform;

import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.MethodRef;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** Builds calls to Java methods: loopopt's own helpers and the JDK's intrinsics. */
public final class Helpers {
  private Helpers() {}

  /** A call to the one public method of this name. */
  public static Stmt.Call call(Class<?> owner, String name, Expr... args) {
    for (Method method : owner.getMethods()) {
      if (method.getName().equals(name)) {
        return call(method, args);
      }
    }
    throw new IllegalArgumentException(owner + " has no method " + name);
  }

  /** A call to the public method with these parameters. A receiver is the first argument. */
  public static Stmt.Call call(Class<?> owner, String name, List<Class<?>> params, Expr... args) {
    try {
      return call(owner.getMethod(name, params.toArray(Class<?>[]::new)), args);
    } catch (NoSuchMethodException missing) {
      throw new IllegalArgumentException(owner + " has no method " + name + params, missing);
    }
  }

  private static Stmt.Call call(Method method, Expr[] args) {
    boolean isStatic = Modifier.isStatic(method.getModifiers());
    List<Type> params = new ArrayList<>();
    List<Expr> passed = new ArrayList<>(isStatic ? List.of() : List.of(args[0]));
    for (Class<?> declared : method.getParameterTypes()) {
      Type type = Type.of(declared);
      Expr arg = args[passed.size()];
      params.add(type);
      passed.add(type.isReference() ? Exprs.apply(Op.AS, type, arg) : arg);
    }
    Type result = method.getReturnType() == void.class ? null : Type.of(method.getReturnType());
    Type.Instance owner = (Type.Instance) Type.of(method.getDeclaringClass());
    return new Stmt.Call(
        result == null ? List.of() : List.of(new Var(result, method.getName())),
        new MethodRef(
            isStatic ? MethodRef.Kind.STATIC : MethodRef.Kind.VIRTUAL,
            owner,
            method.getName(),
            params,
            result),
        passed,
        0);
  }

  public static boolean isArraycopy(Stmt.Call call) {
    return call.callee() instanceof MethodRef method
        && method.owner().name().equals("java/lang/System")
        && method.name().equals("arraycopy");
  }

  /** {@code System.arraycopy}; both ranges must be in bounds even when they are empty. */
  public static Stmt.Call arraycopy(Expr from, Expr fromAt, Expr to, Expr toAt, Expr length) {
    return call(System.class, "arraycopy", from, fromAt, to, toAt, length);
  }
}
