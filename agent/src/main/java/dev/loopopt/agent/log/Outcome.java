package dev.loopopt.agent.log;

import dev.loopopt.profile.Behaviour;
import dev.loopopt.profile.Profile;
import dev.loopopt.remark.Remark;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** What is known of one loop. It outlives the loop's class, so it holds only names and numbers. */
public final class Outcome {
  private final Journal journal;
  private final Profile.HotLoop earlier;
  private final @Nullable LongAdder runs;
  private volatile @Nullable Remark remark;
  private volatile @Nullable Set<String> receivers;
  private long handBacks;
  private long nanos;
  private volatile Behaviour behaviour;

  Outcome(Journal journal, Profile.HotLoop earlier, boolean countsRuns) {
    this.journal = journal;
    this.earlier = earlier;
    this.behaviour = earlier.behaviour();
    this.runs = countsRuns ? new LongAdder() : null;
  }

  /** Whether the profile says that the loop had a kernel in an earlier run. */
  public boolean wasCompiled() {
    return earlier.compiled();
  }

  /** The count of kernel runs, or null when no report would show it. */
  public @Nullable LongAdder runs() {
    return runs;
  }

  public void handedBack() {
    handBacks++;
  }

  public void spent(long moreNanos) {
    nanos += moreNanos;
  }

  /** Whether an earlier run met one of these objects' classes here, and this run has not yet. */
  public boolean expects(@Nullable Object[] arguments) {
    Set<String> met = receivers;
    for (int i = 0; met != null && !earlier.receivers().isEmpty() && i < arguments.length; i++) {
      Object argument = arguments[i];
      String name = argument == null ? "" : argument.getClass().getName();
      if (earlier.receivers().contains(name) && !met.contains(name)) {
        return true;
      }
    }
    return false;
  }

  public void behaved(Behaviour seen) {
    behaviour = seen;
  }

  /** Notes the values that a kernel was compiled for. Only the compile thread calls this. */
  public void saw(List<@Nullable Object> arguments) {
    Set<String> names = receivers == null ? new ConcurrentSkipListSet<>() : receivers;
    for (Object argument : arguments) {
      if (argument != null && !(argument instanceof Number)) {
        Class<?> type = argument.getClass();
        if (!type.isArray() && !type.isHidden()) {
          names.add(type.getName());
        }
      }
    }
    receivers = names;
  }

  /** Replaces the loop's remark. */
  public void decide(Remark latest) {
    boolean first = remark == null;
    remark = latest;
    journal.decided(this, latest, first);
  }

  @Nullable Remark measured() {
    Remark latest = remark;
    return latest == null
        ? null
        : latest.measured(runs == null ? 0 : runs.sum(), handBacks, nanos / 1_000_000);
  }

  Profile.HotLoop profiled() {
    Remark latest = remark;
    Set<String> names = receivers;
    return new Profile.HotLoop(
        earlier.className(),
        earlier.method(),
        earlier.fingerprint(),
        earlier.ordinal(),
        nanos / 1_000_000,
        latest != null && latest.kind() == Remark.Kind.APPLIED,
        behaviour,
        names == null ? List.of() : List.copyOf(names));
  }
}
