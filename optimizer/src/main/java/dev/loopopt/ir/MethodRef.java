package dev.loopopt.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Java method. A call to it may read and write any memory.
 *
 * @param params the declared parameters, without the receiver
 * @param result null for {@code void}
 */
public record MethodRef(
    Kind kind, Type.Instance owner, String name, List<Type> params, @Nullable Type result)
    implements Callee {
  /** The invocation instruction. */
  public enum Kind {
    STATIC,
    VIRTUAL,
    INTERFACE,
    SPECIAL
  }

  public MethodRef {
    params = List.copyOf(params);
  }
}
