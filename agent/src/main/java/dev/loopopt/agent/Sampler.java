package dev.loopopt.agent;

import dev.loopopt.agent.jvm.Daemons;
import dev.loopopt.agent.jvm.Stacks;
import dev.loopopt.agent.load.Promotion;
import dev.loopopt.agent.load.Transformer;
import dev.loopopt.agent.site.Heat;
import dev.loopopt.agent.site.Services;
import dev.loopopt.agent.site.Site;
import dev.loopopt.agent.site.SiteTable;
import java.lang.instrument.Instrumentation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds hot loops by sampling stacks. Unlike counters, samples cost a cold loop nothing, and weigh
 * one long entry the same as a million short ones.
 */
final class Sampler implements Runnable {
  private static final long MILLI = 1_000_000;

  /**
   * The application frames that one sample credits: a loop further out could not inline the top.
   */
  private static final int DEPTH = 4;

  /** The heat at which a class without sites is worth retransforming. */
  private static final int PROMOTION_HEAT = 24;

  private static final int PROMOTION_HALF_LIFE = 256;

  private static final int MAX_METHODS = 4096;

  private final Services services;
  private final SiteTable table;
  private final Transformer transformer;
  private final Instrumentation instrumentation;
  private final Map<String, Heat> methodsWithoutSites = new HashMap<>();
  private final Heat unexplained = new Heat(PROMOTION_HEAT, PROMOTION_HALF_LIFE);

  private long round;

  Sampler(
      Services services,
      SiteTable table,
      Transformer transformer,
      Instrumentation instrumentation) {
    this.services = services;
    this.table = table;
    this.transformer = transformer;
    this.instrumentation = instrumentation;
  }

  @Override
  public void run() {
    long start = System.nanoTime();
    long previous = start;
    long pause = 20 * MILLI;
    while (true) {
      Daemons.sleep(pause / MILLI);
      long now = System.nanoTime();
      try {
        if (table.isEmpty() || !transformer.yieldsToDebugger()) {
          for (StackTraceElement[] stack : Stacks.ofSomeRunningThreads()) {
            credit(stack, now, now - previous);
          }
        }
      } catch (RuntimeException | Error e) {
        services.journal().fault("sampling", e);
      }
      previous = now;
      round++;
      // Young programs are sampled often. A sample that took long buys a longer pause.
      long byAge = Math.min(Math.max((now - start) / 500, 8 * MILLI), 100 * MILLI);
      long cost = System.nanoTime() - now;
      pause = Math.max(byAge, Math.min(cost * 10, 5 * byAge));
    }
  }

  private void credit(StackTraceElement[] stack, long now, long nanos) {
    int depth = 0;
    boolean explained = false;
    for (int i = 0; i < stack.length && depth < DEPTH; i++) {
      if (Stacks.isApplication(stack[i])) {
        // Callers warm up more slowly, so the nest on top is compiled first.
        explained |= credit(stack[i], depth++ == 0 ? 2 : 1, now, nanos) && depth == 1;
      }
    }
    if (!explained && unexplained.add(2, round) && !table.isEmpty() && Stacks.hidesLoops(stack)) {
      for (Site site : table.all()) {
        site.countVisits();
      }
    }
  }

  /** Returns whether the frame is in a loop that has a site. */
  private boolean credit(StackTraceElement frame, int weight, long now, long nanos) {
    List<Site> sites = table.of(frame.getClassName());
    boolean inLoop = false;
    for (Site site : sites) {
      if (site.loop().covers(frame)) {
        site.sampled(weight, round, now, nanos);
        inLoop = true;
      }
    }
    if (sites.isEmpty() && heatOf(frame).add(weight, round)) {
      services.queue().submit(new Promotion(frame, transformer, instrumentation));
    }
    return inLoop;
  }

  private Heat heatOf(StackTraceElement frame) {
    String key = frame.getClassName() + "#" + frame.getMethodName();
    Heat heat = methodsWithoutSites.get(key);
    if (heat == null) {
      if (methodsWithoutSites.size() == MAX_METHODS) {
        methodsWithoutSites.clear();
      }
      heat = new Heat(PROMOTION_HEAT, PROMOTION_HALF_LIFE);
      methodsWithoutSites.put(key, heat);
    }
    return heat;
  }
}
