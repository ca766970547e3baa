package dev.loopopt.transform;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.ir.Routine;
import dev.loopopt.ir.text.Parser;
import dev.loopopt.ir.text.Printer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Random nests behave the same after the passes. {@code -Dloopopt.seeds} tries more of them. */
class RandomPassesTest {
  private static final int FIRST = Integer.getInteger("loopopt.firstSeed", 0);
  private static final int END = FIRST + Integer.getInteger("loopopt.seeds", 400);

  @Test
  void cleanUpKeepsTheBehaviourOfLiftedLoops() {
    int shrunk = 0;
    for (int seed = FIRST; seed < END; seed++) {
      RandomLoops loops = new RandomLoops(seed, true);
      Routine routine = Parser.parse(loops.routine());
      String text = Printer.print(routine);
      assertEquals(text, Printer.print(Parser.parse(text)));
      Trial trial = new Trial(routine);
      trial.apply(seed % 2 == 0 ? "simplify" : "if-convert");
      shrunk += trial.text().length() < text.length() ? 1 : 0;
      compare(trial, loops, seed);
      List.of("if-convert", "simplify", seed % 3 == 0 ? "share" : "share hoisting")
          .forEach(trial::apply);
      compare(trial, loops, seed);
    }
    assertTrue(shrunk > (END - FIRST) / 3, "only " + shrunk + " shrank");
  }

  @Test
  void randomSetsOfLoopPassesKeepTheBehaviour() {
    Map<String, Integer> fired = new TreeMap<>();
    for (int seed = FIRST; seed < END; seed++) {
      RandomLoops loops = new RandomLoops(seed, false);
      Trial trial = new Trial(Parser.parse(loops.routine()));
      Random random = new Random(seed * 7919L);
      if (random.nextBoolean()) {
        trial.seeing(loops.arguments(seed));
      }
      trial.apply("edge-tests");
      trial.apply("simplify distinct");
      int changes = 0;
      for (Pipeline.Step step : Trial.STEPS) {
        String label = step.pass().label();
        boolean forced = !step.byDefault() || random.nextBoolean();
        boolean chosen = changes < 3 && random.nextBoolean();
        if (chosen && trial.apply(forced ? "+" + label : label)) {
          changes++;
          fired.merge(label, compare(trial, loops, seed), Integer::sum);
        }
      }
    }
    fired.values().removeIf(comparisons -> comparisons == 0);
    // The few passes that need a rare shape fire in files of their own.
    assertTrue(fired.size() >= Trial.STEPS.size() - 3, "compared after only " + fired);
  }

  private static int compare(Trial trial, RandomLoops loops, int seed) {
    int compared = 0;
    for (int input = seed; input < seed + 3; input++) {
      int chosen = input;
      compared += trial.assertSameBehaviour(() -> loops.arguments(chosen)) ? 1 : 0;
    }
    return compared;
  }
}
