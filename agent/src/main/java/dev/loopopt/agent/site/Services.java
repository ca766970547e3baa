package dev.loopopt.agent.site;

import dev.loopopt.agent.jvm.Internals;
import dev.loopopt.agent.log.Journal;
import dev.loopopt.options.Options;

/** What all the sites of a JVM share. */
public record Services(
    Options options, Journal journal, Internals internals, CompileQueue queue, Compiler compiler) {
  /** Whether a class gets its sites as it loads, whatever its loops look like. */
  public boolean wantsAtLoad(String className) {
    return options.compileAlways()
        || journal.wasHot(className)
        || Preparation.rewritesInPlace(options);
  }
}
