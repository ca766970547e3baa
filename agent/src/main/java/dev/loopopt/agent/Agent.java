package dev.loopopt.agent;

import dev.loopopt.agent.compile.SiteCompiler;
import dev.loopopt.agent.jvm.ClassFiles;
import dev.loopopt.agent.jvm.Daemons;
import dev.loopopt.agent.jvm.Internals;
import dev.loopopt.agent.load.Transformer;
import dev.loopopt.agent.log.Journal;
import dev.loopopt.agent.site.CompileQueue;
import dev.loopopt.agent.site.Services;
import dev.loopopt.agent.site.SiteTable;
import dev.loopopt.options.Options;
import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/** Starts loopopt in a JVM. Every program pays for this path, so it uses no lambda. */
public final class Agent {
  private static boolean started;

  private Agent() {}

  /** The entry point of {@code -javaagent}. A bad option stops the JVM. */
  public static void premain(@Nullable String text, Instrumentation instrumentation) {
    Options options;
    try {
      options = parse(text);
    } catch (IllegalArgumentException bad) {
      System.err.println("loopopt: " + bad.getMessage());
      System.exit(1);
      return;
    }
    start(options, instrumentation);
  }

  /** The entry point in a running JVM. A bad option fails the attachment, not the program. */
  public static void agentmain(@Nullable String text, Instrumentation instrumentation) {
    start(parse(text), instrumentation);
  }

  private static Options parse(@Nullable String text) {
    return Options.parse(text == null ? "" : text);
  }

  private static synchronized void start(Options options, Instrumentation instrumentation) {
    if (started) {
      if (options.verbose() > 0) {
        System.err.println("loopopt: already running; the first options stay in force");
      }
      return;
    }
    started = true;
    Journal journal = Journal.open(options);
    Internals internals = new Internals(instrumentation);
    ClassFiles files = new ClassFiles(instrumentation);
    CompileQueue queue = new CompileQueue(journal);
    SiteTable table = new SiteTable();
    SiteCompiler compiler = new SiteCompiler(options, journal, internals, files, table);
    Services services = new Services(options, journal, internals, queue, compiler);
    Transformer transformer = new Transformer(services, table, files);
    instrumentation.addTransformer(transformer, true);
    Daemons.start("compiler", queue);
    Daemons.start("sampler", new Sampler(services, table, transformer, instrumentation));
  }
}
