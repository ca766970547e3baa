package dev.loopopt.agent.site;

import dev.loopopt.bytecode.aot.BuildSites;
import dev.loopopt.bytecode.inplace.InPlace;
import dev.loopopt.bytecode.inplace.TailRecursion;
import dev.loopopt.options.Options;
import dev.loopopt.options.Pass;
import dev.loopopt.remark.Remark;
import java.util.function.Consumer;

/** What happens to a class before it gets sites. The compiler repeats it to find the same loops. */
public final class Preparation {
  private Preparation() {}

  /** Whether {@link #apply} may change a class that is not getting sites. */
  public static boolean rewritesInPlace(Options options) {
    // The first test keeps the passes' classes from loading under default options.
    return (!options.forced().isEmpty() || options.unroll() > 0)
        && (options.forces(Pass.TAIL_RECURSION) || InPlace.isRequested(options));
  }

  /**
   * Removes build-time sites and runs the in-place passes. May return the same array.
   *
   * @param mayRecurse false if no method ends in a call to itself, which saves reading the class
   */
  public static byte[] apply(
      byte[] bytes, boolean mayRecurse, Options options, Consumer<Remark> remarks) {
    byte[] stripped = BuildSites.strip(bytes);
    byte[] looping = mayRecurse ? TailRecursion.rewrite(stripped, options, remarks) : stripped;
    return rewritesInPlace(options) && InPlace.isRequested(options)
        ? InPlace.rewrite(looping, options, remarks)
        : looping;
  }
}
