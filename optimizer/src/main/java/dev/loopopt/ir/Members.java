package dev.loopopt.ir;

import java.lang.invoke.MethodHandle;

/** Reaches the fields and methods that a routine names, in the running JVM. */
public interface Members {
  /** Takes the object, unless the field is static. */
  MethodHandle getter(FieldRef field);

  /** Takes the object, unless the field is static, then the value. */
  MethodHandle setter(FieldRef field);

  MethodHandle method(MethodRef method);
}
