package dev.loopopt.vector;

import dev.loopopt.ir.Routine;
import dev.loopopt.profile.Behaviour;
import java.lang.invoke.MethodHandle;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Function;

/** A compiler to machine code for the running processor. */
public interface NativeBackend {
  /** The service that a module of back ends provides. */
  interface Provider {
    /** The back end for this system and processor, if the module has one. */
    Optional<NativeBackend> detect();

    /** The least that such a back end can do. This needs no native access. */
    default Optional<Target> leastTarget() {
      return Optional.empty();
    }
  }

  /**
   * The back end for this JVM. There is none on an old JDK, on another processor, or where native
   * access is denied. The search uses native access and takes a while, so keep the result.
   */
  static Optional<NativeBackend> find() {
    return ask(Provider::detect);
  }

  /** What to plan for, to learn what {@link #find} could bring where native access is withheld. */
  static Optional<Target> leastTarget() {
    return ask(Provider::leastTarget);
  }

  private static <T> Optional<T> ask(Function<Provider, Optional<T>> question) {
    try {
      for (Provider provider :
          ServiceLoader.load(Provider.class, NativeBackend.class.getClassLoader())) {
        Optional<T> answer = question.apply(provider);
        if (answer.isPresent()) {
          return answer;
        }
      }
      return Optional.empty();
    } catch (UnsupportedClassVersionError oldJdk) {
      return Optional.empty();
    }
  }

  Target target();

  /** A back end that orders blocks and chooses spills for code that behaves like this. */
  default NativeBackend guidedBy(Behaviour behaviour) {
    return this;
  }

  /**
   * Compiles a {@link Routine.Backend#NATIVE} routine. The handle has the routine's own Java types,
   * and the code lives as long as the handle does. An array that is not accessed may be null.
   *
   * @throws dev.loopopt.remark.Declined for an unsupported operation, or past a limit on memory
   */
  MethodHandle compile(Routine routine);

  /** The routine's machine code as text. */
  String disassemble(Routine routine);
}
