package dev.loopopt.agent.site;

import dev.loopopt.agent.log.Outcome;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.remark.Remark;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The versions of one site's kernel, and their supervision. A new version is on trial for a few
 * calls, and after that only a call whose guards fail reaches Java code of loopopt's.
 */
final class Kernels {
  /** How often a site is compiled again for values that its kernels reject. */
  private static final int MAX_RECOMPILES = 4;

  private static final int BORDER_ITERATIONS = 4;
  private static final long FIRST_RETRIAL = 256;

  /** Even in testing: guards that visit every row, and fail for each, would take quadratic time. */
  private static final long HOPELESS = 5000;

  /** A kernel that promises less than this is timed against the original loop. */
  private static final double SURE_GAIN = 4;

  /** HotSpot has compiled a kernel by this age. */
  private static final long MATURE_NANOS = 5_000_000_000L;

  /** One small loop in bytecode is compiled sooner, and is the likeliest kernel to lose. */
  private static final long SMALL_MATURE_NANOS = 300_000_000;

  private final Site site;
  private final Dispatch dispatch;
  private final Outcome outcome;
  private final boolean always;
  private final List<MethodHandle> versions;
  private final Progress progress;
  private final MethodHandle steady;
  private final MethodHandle watched;
  private final MethodHandle quiet;
  private final MethodHandle gate;
  private final MethodHandle chain;
  private final long born = System.nanoTime();
  private final long raceAge;
  private boolean doubtful;
  private @Nullable Race race;
  private int recompiles;
  private long failures;
  private long evidence;
  private int streak;
  private int lastFailure;
  private long retrialAt = FIRST_RETRIAL;
  private @Nullable Trial trial;

  /** Adds a version to those of {@code earlier}. It takes no effect before {@link #start}. */
  Kernels(
      Site site,
      Dispatch dispatch,
      Compiled added,
      MethodHandle kernel,
      @Nullable Kernels earlier) {
    this.site = site;
    this.dispatch = dispatch;
    outcome = site.outcome();
    always = site.services().options().compileAlways();
    versions = new ArrayList<>(earlier == null ? List.of() : earlier.versions);
    versions.add(kernel);
    recompiles = earlier == null ? 0 : earlier.recompiles;
    progress = added.progress();
    gate = added.gate();
    doubtful = !always && added.gain() < SURE_GAIN && progress.showsEntries();
    boolean isSmall = !progress.nested() && Remark.BYTECODE.equals(added.remark().backend());
    raceAge = isSmall ? SMALL_MATURE_NANOS : MATURE_NANOS;
    chain = dispatch.chain(versions, outcome.runs(), dispatch.telling(this::failed, false));
    steady = dispatch.gated(added.gate(), chain);
    watched = always ? steady : dispatch.gated(added.gate(), dispatch.watched(chain, this::ran));
    quiet =
        always
            ? dispatch.gated(
                added.gate(), dispatch.chain(versions, outcome.runs(), dispatch.idle()))
            : steady;
  }

  /** The caller holds the site's lock. */
  void start() {
    trial = new Trial(progress);
    dispatch.set(watched);
    dispatch.release(quiet);
  }

  /** Moves the race on. Only the sampler's thread calls this, when it finds the loop running. */
  void sampled(long now) {
    if (race != null) {
      Race.Result result = race.advance(now);
      race = result == Race.Result.RUNNING ? race : null;
      if (result == Race.Result.KERNEL_STAYS) {
        site.retarget(this, trial == null ? steady : watched);
      } else if (result == Race.Result.KERNEL_LOSES) {
        site.retire(
            this, new Declined(Cause.NO_GAIN, "the kernel measured slower than the loop", 0));
      }
    } else if (doubtful && trial == null && now - born > raceAge) {
      doubtful = false;
      race = new Race(progress, now);
      MethodHandle referee = race.referee(dispatch.parameters());
      site.retarget(this, dispatch.gated(gate, dispatch.when(referee, chain)));
    }
  }

  boolean oftenFail() {
    return failures >= FIRST_RETRIAL;
  }

  private void failed(@Nullable Object[] arguments) {
    outcome.handedBack();
    evidence += always || isPersistent(arguments) ? 1 : 0;
    if (outcome.expects(arguments)) {
      evidence = evidenceNeeded();
    }
    if (recompiles < MAX_RECOMPILES && evidence >= evidenceNeeded() && site.claimCompiler(this)) {
      recompiles++;
      evidence = 0;
      site.compile(arguments);
    } else if (always && ++failures >= HOPELESS && System.nanoTime() - born > MATURE_NANOS) {
      site.retire(this, new Declined(Cause.GUARDS_FAIL, "the kernel's guards keep failing", 0));
    } else if (!always && ++failures >= retrialAt && trial == null) {
      retrialAt = failures * 8;
      trial = new Trial(progress);
      site.retarget(this, watched);
    }
  }

  /** One odd call is not worth a version, and each further version needs more. */
  private long evidenceNeeded() {
    return always ? 1 : 2L << (2 * recompiles);
  }

  /**
   * An outer loop's guards often fail for its first few iterations only, as at an image's border.
   */
  private boolean isPersistent(@Nullable Object[] arguments) {
    if (progress.innermost() || progress.counters().isEmpty()) {
      return true;
    }
    Progress.Counter counter = progress.counters().get(0);
    int position = Progress.value(arguments[counter.parameter()]);
    streak = position == lastFailure + counter.step() ? streak + 1 : 1;
    lastFailure = position;
    return streak > BORDER_ITERATIONS;
  }

  private void ran(@Nullable Object[] call) {
    Trial current = trial;
    Trial.Verdict verdict = current == null ? Trial.Verdict.UNDECIDED : current.count(call);
    if (current == null || verdict == Trial.Verdict.UNDECIDED) {
      return;
    }
    if (verdict == Trial.Verdict.GUARDS_FAIL
        && (recompiles < MAX_RECOMPILES || site.isCompiling())) {
      evidence = evidenceNeeded();
      return;
    }
    trial = null;

    if (verdict == Trial.Verdict.USEFUL) {
      site.retarget(this, steady);
    } else if (verdict == Trial.Verdict.GUARDS_FAIL) {
      site.retire(this, new Declined(Cause.GUARDS_FAIL, "the kernel's guards keep failing", 0));
    } else {
      String detail = "the kernel keeps handing back after almost no progress";
      site.retire(this, new Declined(Cause.TOO_SMALL, detail, 0));
    }
  }
}
