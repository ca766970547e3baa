package dev.loopopt.agent.site;

import static dev.loopopt.agent.site.Switch.CLOSED;
import static dev.loopopt.agent.site.Switch.OPEN;

import dev.loopopt.agent.log.Outcome;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.remark.Remark;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One loop's way from cold to a kernel. A hot site opens, hands one visit's values to the compile
 * thread, and closes until they are compiled. An inner loop stays closed while the loop around it
 * may yet get a kernel that covers it.
 *
 * <p>The lock guards only changes of state. Nothing slow, and none of the application's code, runs
 * under it.
 */
public final class Site {
  private enum State {
    COLD,
    /** On the compile thread's queue, to open. */
    OPENING,
    /** Open, until a visit brings values. */
    OBSERVING,
    COMPILING,
    /** Open behind a gate that the values seen so far have not passed. */
    WAITING,
    RUNNING,
    RETIRED
  }

  /** Not a lambda, which would link on an application thread whose stack may be nearly full. */
  private final class Step implements Runnable {
    @Override
    public void run() {
      runStep();
    }
  }

  /**
   * A loop needs about a fiftieth of the samples: a lesser one cannot repay its method's
   * recompilation.
   */
  private static final int HOT = 6;

  private static final int HALF_LIFE = 48;

  /** Each site that opens makes HotSpot compile the method again, and with it a kernel's call. */
  private static final int HOT_BESIDE_KERNEL = 48;

  private static final int MAX_WAITS = 6;

  /** How long inner loops wait for a visit to the loop around them. */
  private static final long VISIT_PATIENCE_NANOS = 100_000_000;

  private final Services services;
  private final LoopInfo loop;
  private final Holders holders;
  private final int index;
  private final @Nullable Site parent;
  private final @Nullable Declined refusal;
  private final List<Site> children = new ArrayList<>(0);
  private final Heat heat = new Heat(HOT, HALF_LIFE);
  private final Heat heatBesideKernel = new Heat(HOT_BESIDE_KERNEL, 8 * HALF_LIFE);
  private final Outcome outcome;
  private final Runnable step = new Step();
  private @Nullable Switch onOff;
  private @Nullable Dispatch dispatch;
  private volatile @Nullable Kernels kernels;
  private volatile State state = State.COLD;
  private volatile boolean hot;

  /** Whether the last verdict, which gave no kernel, holds for the loops inside too. */
  private volatile boolean coversInnerLoops;

  private volatile long openedAt;
  private volatile @Nullable Object @Nullable [] offer;
  private boolean counting;
  private int waits;

  /** Changes whenever a compilation in progress becomes stale. */
  private int generation;

  /**
   * Makes the site of this number in its class.
   *
   * @param refusal why the loop has no site in the code, and is only reported
   */
  public Site(
      Services services,
      LoopInfo loop,
      Holders holders,
      int index,
      @Nullable Site parent,
      @Nullable Declined refusal) {
    this.services = services;
    this.loop = loop;
    this.holders = holders;
    this.index = index;
    this.parent = parent;
    this.refusal = refusal;
    outcome =
        services.journal().outcome(loop.place(), loop.method(), loop.fingerprint(), loop.ordinal());
    if (parent != null) {
      parent.children.add(this);
    }
  }

  public LoopInfo loop() {
    return loop;
  }

  public ClassLoader loader() {
    return holders.loader();
  }

  Services services() {
    return services;
  }

  public Outcome outcome() {
    return outcome;
  }

  synchronized void link(Switch linked) {
    onOff = linked;
    coolDown();
    if (refusal != null && services.options().compileAlways()) {
      retire(refusal);
    }
  }

  /** Credits a stack sample. Only the sampler's thread calls this. */
  public void sampled(int weight, long round, long now, long nanos) {
    outcome.spent(nanos);
    Kernels covering = kernelsAround();
    if (covering == null) {
      hot |= heat.add(weight, round);
    } else {
      // Without line numbers, a sample in that kernel looks like one in this loop.
      hot = (loop.hasLines() || covering.oftenFail()) && heatBesideKernel.add(weight, round);
    }
    if (hot && state == State.COLD && (parent == null || parent.leavesInnerLoops(now))) {
      open();
    }
    Kernels running = kernels;
    if (running != null) {
      running.sampled(now);
    }
  }

  /** Makes a cold site count its visits, where samples cannot see it. */
  public synchronized void countVisits() {
    if (state == State.COLD && !counting) {
      counting = true;
      switchTo(VisitCounter.untilHot(this));
    }
  }

  /** Says that counted visits make the site hot, and with it the loops around it. */
  void visitedOften() {
    hot = true;
    if (parent != null && parent.state == State.COLD) {
      parent.visitedOften();
    }
    if (parent == null || parent.leavesInnerLoops(System.nanoTime())) {
      open();
    }
  }

  /** Opens the site at its first visit. Returns whether that visit can use it. */
  boolean visitedFirst() {
    open();
    awaitIfAlways();
    return state == State.OBSERVING;
  }

  private @Nullable Kernels kernelsAround() {
    if (parent == null) {
      return null;
    }
    Kernels running = parent.kernels;
    return running != null ? running : parent.kernelsAround();
  }

  private boolean leavesInnerLoops(long now) {
    return switch (state) {
      case COLD, OPENING, COMPILING -> false;
      case OBSERVING -> now - openedAt > VISIT_PATIENCE_NANOS;
      case WAITING, RETIRED -> !coversInnerLoops;
      case RUNNING -> true;
    };
  }

  private synchronized void open() {
    if (state != State.COLD) {
      return;
    }
    if (refusal != null) {
      retire(refusal);
    } else if (services.queue().submit(step)) {
      state = State.OPENING;
      switchTo(CLOSED);
    }
  }

  /** Takes the lock, because {@link #open} queues its step before it sets the state. */
  private synchronized boolean isOpening() {
    return state == State.OPENING;
  }

  private void observe() {
    services.compiler().warmUp();
    if (dispatch == null) {
      dispatch = new Dispatch(holders.defineCall(index, loop.descriptor()));
    }
    MethodHandle target = dispatch.telling(this::offered, services.options().compileAlways());
    synchronized (this) {
      if (state == State.OPENING) {
        openedAt = System.nanoTime();
        enter(State.OBSERVING, target);
      }
    }
  }

  private void offered(@Nullable Object[] arguments) {
    synchronized (this) {
      if (state != State.OBSERVING && state != State.WAITING) {
        return;
      }
      switchTo(CLOSED);
      state = State.COMPILING;
    }
    compile(arguments);
  }

  /** Lets one thread ask for another version of the current kernels. */
  synchronized boolean claimCompiler(Kernels asking) {
    if (state != State.RUNNING || !asking.equals(kernels)) {
      return false;
    }
    state = State.COMPILING;
    return true;
  }

  boolean isCompiling() {
    return state == State.COMPILING;
  }

  /** Hands the values to the compile thread. The caller has set the state. */
  void compile(@Nullable Object[] arguments) {
    boolean queued = false;
    try {
      offer = arguments;
      queued = services.queue().submit(step);
    } finally {
      if (!queued) {
        offer = null;
        resume();
      }
    }
    awaitIfAlways();
  }

  private void compileNow(List<@Nullable Object> arguments) {
    int startedIn;
    Kernels earlier;
    synchronized (this) {
      if (state != State.COMPILING) {
        return;
      }
      startedIn = generation;
      earlier = kernels;
    }
    Compiled compiled = services.compiler().compile(this, arguments);
    outcome.saw(arguments);
    Dispatch targets = Objects.requireNonNull(dispatch);
    MethodHandle kernel = compiled.kernel();
    Kernels made = kernel == null ? null : new Kernels(this, targets, compiled, kernel, earlier);
    MethodHandle waiting =
        made != null ? null : targets.gated(compiled.gate(), targets.telling(this::offered, false));
    synchronized (this) {
      if (generation != startedIn) {
        return;
      } else if (made != null) {
        kernels = made;
        made.start();
        state = State.RUNNING;
        switchTo(OPEN);
        outcome.decide(compiled.remark());
      } else if (earlier != null) {
        resume();
      } else if (waiting != null && ++waits < MAX_WAITS) {
        // Gates of their own would slow short inner loops down.
        coversInnerLoops = compiled.coversInnerLoops();
        enter(State.WAITING, waiting);
        outcome.decide(compiled.remark());
        openHotChildren();
      } else {
        retire(new Declined(Cause.TOO_SMALL, "too few iterations", 0));
      }
    }
  }

  /**
   * Does what the compile thread was asked to. Whatever goes wrong leaves the earlier code running.
   */
  private void runStep() {
    @Nullable Object[] arguments = offer;
    offer = null;
    try {
      if (arguments != null) {
        compileNow(Arrays.asList(arguments));
      } else if (isOpening()) {
        observe();
      }
    } catch (Declined why) {
      giveUp(why);
    } catch (RuntimeException | Error e) {
      services.journal().fault(loop.place().toString(), e);
      Declined why = new Declined(Cause.INTERNAL_ERROR, String.valueOf(e), 0);
      if (giveUp(why)) {
        services.journal().accept(Remark.missed(loop.place(), why));
      }
    }
  }

  /** Returns whether earlier kernels stay in use. */
  private synchronized boolean giveUp(Declined why) {
    if (kernels != null) {
      resume();
    } else if (state == State.OPENING || state == State.COMPILING) {
      retire(why);
    }
    return kernels != null;
  }

  /** Goes back to the state before a compilation that came to nothing. */
  private synchronized void resume() {
    if (state == State.COMPILING && kernels != null) {
      state = State.RUNNING;
    } else if (state == State.COMPILING) {
      coolDown();
    }
  }

  synchronized void retarget(Kernels asking, MethodHandle target) {
    if (asking.equals(kernels)) {
      Objects.requireNonNull(dispatch).set(target);
    }
  }

  synchronized void retire(Kernels asking, Declined why) {
    if (asking.equals(kernels)) {
      retire(why);
    }
  }

  private void retire(Declined why) {
    coversInnerLoops = why.coversInnerLoops();
    abandon();
    outcome.decide(Remark.missed(loop.place(), why));
    openHotChildren();
  }

  /** Closes the site for good. */
  synchronized void abandon() {
    forgetKernels();
    state = State.RETIRED;
    switchTo(CLOSED);
  }

  /** Starts afresh, because code that the kernels inlined has changed. */
  synchronized void dropKernels() {
    if (state != State.RETIRED) {
      forgetKernels();
      hot = false;
      coolDown();
    }
  }

  private void forgetKernels() {
    generation++;
    kernels = null;
    if (dispatch != null) {
      dispatch.clear();
    }
  }

  private void openHotChildren() {
    for (Site child : children) {
      if (child.hot && !coversInnerLoops) {
        child.open();
      }
    }
  }

  private void coolDown() {
    state = State.COLD;
    counting = services.options().compileAlways() || outcome.wasCompiled();
    switchTo(counting ? VisitCounter.once(this) : CLOSED);
  }

  private void enter(State next, MethodHandle target) {
    Objects.requireNonNull(dispatch).set(target);
    state = next;
    if (next == State.WAITING) {
      // What is left of a loop is no larger than the whole.
      Objects.requireNonNull(onOff).openEntryOnly();
    } else {
      switchTo(OPEN);
    }
  }

  private void switchTo(MethodHandle target) {
    Objects.requireNonNull(onOff).set(target);
  }

  private void awaitIfAlways() {
    if (services.options().compileAlways()) {
      services.queue().drain();
    }
  }
}
