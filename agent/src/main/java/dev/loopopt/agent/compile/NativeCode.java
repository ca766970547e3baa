package dev.loopopt.agent.compile;

import dev.loopopt.agent.jvm.Daemons;
import dev.loopopt.agent.log.Journal;
import dev.loopopt.options.Options;
import dev.loopopt.vector.NativeBackend;
import dev.loopopt.vector.Target;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Finds the machine-code back end once, on a thread of its own, if the options and JVM allow it.
 */
final class NativeCode {
  private static final int FIRST_JDK = 22;

  private final CompletableFuture<Optional<NativeBackend>> found = new CompletableFuture<>();
  private @Nullable Target withheld;

  NativeCode(Options options, Journal journal) {
    Options.Native mode = options.nativeCode();

    if (mode == Options.Native.OFF || Runtime.version().feature() < FIRST_JDK) {
      found.complete(Optional.empty());
    } else if (mode == Options.Native.AUTO && !isGranted()) {
      if (options.report() != null || options.verbose() > 0) {
        withheld = NativeBackend.leastTarget().orElse(null);
      }
      if (withheld != null) {
        journal.note(
            "kernels are bytecode only: add --enable-native-access=ALL-UNNAMED for machine code");
      }
      found.complete(Optional.empty());
    }
    Daemons.start("preparer", () -> prepare(journal));
  }

  @Nullable NativeBackend backend() {
    return found.join().orElse(null);
  }

  /** The target that only the grant is missing for, if anybody will read of it. */
  @Nullable Target withheld() {
    return withheld;
  }

  private void prepare(Journal journal) {
    if (!found.isDone()) {
      search(journal);
    }
    if (Runtime.getRuntime().availableProcessors() == 1) {
      return;
    }
    try {
      Preloader.load(backend() != null);
    } catch (RuntimeException | Error e) {
      journal.fault("loading the compiler's classes", e);
    }
  }

  private void search(Journal journal) {
    try {
      found.complete(NativeBackend.find());
      journal.trace("machine code: " + (backend() == null ? "unavailable" : "ready"));
    } catch (RuntimeException | Error e) {
      found.complete(Optional.empty());
      journal.fault("the search for a machine-code back end", e);
    }
  }

  /**
   * The grant in an application's manifest takes effect after the agent starts, so this is late.
   */
  private static boolean isGranted() {
    try {
      return (boolean)
          Module.class.getMethod("isNativeAccessEnabled").invoke(NativeCode.class.getModule());
    } catch (ReflectiveOperationException e) {
      return false;
    }
  }
}
