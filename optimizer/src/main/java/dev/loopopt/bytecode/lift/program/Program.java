package dev.loopopt.bytecode.lift.program;

import dev.loopopt.plan.Environment;
import org.jspecify.annotations.Nullable;

/** The classes around a loop, as far as they can be known without loading or initializing any. */
public interface Program {
  /** The class that holds the loop. */
  ClassInfo host();

  /** The class that an internal name means in the code of {@code from}, if known. */
  @Nullable ClassInfo find(ClassInfo from, String name);

  /** A class that is loaded for certain whenever the kernel runs, so that it may be tested for. */
  boolean isLoaded(ClassInfo type);

  /** Whether the class's static members may be used without running an initializer. */
  boolean isInitialized(ClassInfo type);

  /** Whether the class will run the code that {@link ClassInfo#code} shows. */
  boolean trustsCode(ClassInfo type);

  /** Whether a kernel can use a field that the original code can. */
  boolean reaches(ClassInfo owner, int fieldAccess);

  /** The loop's arguments at one visit, or null at build time. */
  Environment.@Nullable Live live();

  /** The class of a live object, unless it is an array or cannot be described. */
  @Nullable ClassInfo classOf(Object object);
}
