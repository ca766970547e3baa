package dev.loopopt.agent.site;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Watches a number of calls to a site's kernels. Threads race on the counts, which is harmless. */
final class Trial {
  /** What the calls showed. */
  enum Verdict {
    UNDECIDED,
    USEFUL,
    GUARDS_FAIL,
    NO_PROGRESS
  }

  private static final int ENOUGH_RUNS = 32;

  /** An outer loop is offered again at each iteration, so one bad call fails many times. */
  private static final int ENOUGH_FAILURES = 2048;

  /** Failures come in spells, such as an image's border rows, between long runs of successes. */
  private static final long SPELL_NANOS = 300_000_000;

  /** Initializes the enum on the compile thread, where no stack overflow can spoil it. */
  private static final Verdict PENDING = Verdict.UNDECIDED;

  private final Progress progress;
  private final long start = System.nanoTime();
  private int runs;
  private int failures;
  private long iterations;

  Trial(Progress progress) {
    this.progress = progress;
  }

  /** Counts a call, given as its result followed by its arguments. */
  Verdict count(@Nullable Object[] call) {
    Object result = call[0];
    if (result == null || result.equals(false)) {
      boolean lasting = ++failures >= ENOUGH_FAILURES && System.nanoTime() - start > SPELL_NANOS;
      return lasting ? Verdict.GUARDS_FAIL : PENDING;
    }
    iterations += progress.of(Arrays.copyOfRange(call, 1, call.length), result);
    // The verdict makes HotSpot compile the method again, which costs least before it has begun.
    if (++runs < ENOUGH_RUNS && !progress.isAmple(iterations, ENOUGH_RUNS)) {
      return PENDING;
    }
    return progress.isSlight(iterations, runs) ? Verdict.NO_PROGRESS : Verdict.USEFUL;
  }
}
