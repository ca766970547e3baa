package dev.loopopt.agent.site;

import dev.loopopt.agent.jvm.Internals;
import dev.loopopt.agent.log.Journal;
import dev.loopopt.options.Options;

/** What all the sites of a JVM share. */
public record Services(
    Options options, Journal journal, Internals internals, CompileQueue queue, Compiler compiler) {
  /** Lets a spare processor prepare the compiler while the first numeric class gets its sites. */
  public void expectKernels() {
    if (Runtime.getRuntime().availableProcessors() > 1) {
      queue.submit(new WarmUp(compiler));
    }
  }

  /** Not a lambda, which must not link inside a class file transformer. */
  private record WarmUp(Compiler compiler) implements Runnable {
    @Override
    public void run() {
      compiler.warmUp();
    }
  }

  /** Whether a class gets its sites as it loads, whatever its loops look like. */
  public boolean wantsAtLoad(String className) {
    return options.compileAlways()
        || journal.wasHot(className)
        || Preparation.rewritesInPlace(options);
  }
}
