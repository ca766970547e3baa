package dev.loopopt.x86;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.profile.Behaviour;
import dev.loopopt.x86.machine.Features;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Scheduling, addressing and spilling, on routines that nobody would write. */
class RandomRoutinesTest {
  private static final int ROUTINES = Integer.getInteger("loopopt.x86.routines", 60);

  @ParameterizedTest
  @EnumSource(Features.class)
  void agreeWithTheInterpreter(Features features) {
    Machine machine = new Machine(features);
    int spilled = 0;
    for (int i = 0; i < ROUTINES; i++) {
      int seed = 100_000 * features.vectorBytes() + i;
      RandomRoutine random = new RandomRoutine(seed, machine.backend().target());
      machine.check("seed " + seed, random.routine(), random.args());
      spilled +=
          i < 10 && machine.backend().disassemble(random.routine()).contains("[rsp]") ? 1 : 0;
    }
    assertTrue(spilled > 2, "routines that spilled: " + spilled);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 1})
  void agreeWhateverAProfileSays(double bias) {
    Machine machine =
        new Machine(Features.AVX2, new Behaviour(Map.of(0, 900 * bias), Map.of(0, bias)));
    for (int seed = 0; seed < ROUTINES / 3; seed++) {
      RandomRoutine random = new RandomRoutine(seed, machine.backend().target());
      machine.check("seed " + seed, random.routine(), random.args());
    }
  }
}
