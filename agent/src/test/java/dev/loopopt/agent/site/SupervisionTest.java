package dev.loopopt.agent.site;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The verdicts on a kernel, from simulated calls and a simulated clock. */
class SupervisionTest {
  @ParameterizedTest
  @CsvSource({
    "0, 1500, KERNEL_LOSES",
    "1, 1500, KERNEL_LOSES",
    "-1, 1500, KERNEL_LOSES",
    "0, 1020, KERNEL_STAYS",
    "1, 500, KERNEL_STAYS"
  })
  void aKernelLosesOnlyWhenItIsClearlySlower(
      int direction, int kernelMicros, Race.Result expected) {
    long now = 0;
    List<Progress.Counter> counters =
        direction == 0 ? List.of() : List.of(new Progress.Counter(0, 1, direction));
    Race race = new Race(new Progress(counters, true, direction == 0, -1), now);
    Race.Result result = Race.Result.RUNNING;
    while (result == Race.Result.RUNNING) {
      boolean kernel = race.visit(0);
      // The original visits an outer loop's site on every iteration.
      for (int i = 1; !kernel && direction != 0 && i < 10; i++) {
        race.visit(i * direction);
      }
      now += 1000L * (kernel ? kernelMicros : 1000);
      result = race.advance(now);
    }
    assertEquals(expected, result);
  }

  @Test
  void aLoopOverAnIteratorIsTimedByItsEntries() {
    long now = 0;
    Race race = new Race(new Progress(List.of(), true, false, 0), now);
    Race.Result result = Race.Result.RUNNING;
    while (result == Race.Result.RUNNING) {
      Object iterator = new Object();
      boolean kernel = race.visitWith(iterator);
      for (int i = 1; !kernel && i < 10; i++) {
        race.visitWith(iterator);
      }
      now += kernel ? 500_000 : 1_000_000;
      result = race.advance(now);
    }
    assertEquals(Race.Result.KERNEL_STAYS, result);
  }

  @ParameterizedTest
  @CsvSource({
    "false, 4, NO_PROGRESS",
    "false, 400, USEFUL",
    "true, 2, USEFUL",
    "true, 0, NO_PROGRESS"
  })
  void aKernelMustMakeProgress(boolean nested, int advance, Trial.Verdict expected) {
    Trial trial =
        new Trial(new Progress(List.of(new Progress.Counter(0, 1, -2)), nested, true, -1));
    Trial.Verdict verdict = Trial.Verdict.UNDECIDED;
    while (verdict == Trial.Verdict.UNDECIDED) {
      verdict = trial.count(new Object[] {new long[] {1, 1000 - advance}, 1000});
    }
    assertEquals(expected, verdict);
  }
}
