package dev.loopopt.plan;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Walk;
import dev.loopopt.ir.text.Parser;
import dev.loopopt.profile.Behaviour;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RehearsalTest {
  private final Routine nest =
      Parser.parse(
          """
          routine f(a: int[], n: int) {
            for i in 0 .. n @10 {
              v: int = load a[i]
              if v < 10 @11 {
                m: int = loop carry (k: int = 64) @12 {
                  break (k) when k == 0
                  yield k >> 1
                }
                store a[i] = m
              }
            }
          }
          """);
  private final int[] data = new Random(1).ints(5000, 1, 41).toArray();
  private final Prelude prelude =
      new Prelude(nest.params(), new Environment.Live(List.of(data, data.length), null));

  @Test
  void measuresTripsAndBiasWithoutStoring() {
    int[] before = data.clone();
    Behaviour seen = Rehearsal.of(nest.body(), top(prelude, Behaviour.UNKNOWN), prelude.values());
    assertArrayEquals(before, data);
    assertEquals(5000, seen.trips().get(10));
    assertEquals(8, seen.trips().get(12));
    assertEquals(0.225, seen.bias().get(11), 0.15);
  }

  @Test
  void estimatesWithoutLiveValuesFollowTheMeasures() {
    Behaviour seen = Rehearsal.of(nest.body(), top(prelude, Behaviour.UNKNOWN), prelude.values());
    List<Loop> loops = Walk.all(nest.body(), Loop.class);
    Place innermost =
        top(new Prelude(nest.params(), null), seen)
            .inside(loops.get(0))
            .arm(Walk.all(nest.body(), Stmt.If.class).get(0), true)
            .inside(loops.get(1));
    assertEquals(5000 * seen.bias().get(11) * 8, innermost.visits().count(), 1e-6);
  }

  private Place top(Prelude facts, Behaviour behaviour) {
    Expectations expected = new Expectations(behaviour, nest.body(), facts);
    return new Place(Scope.top(facts), Visits.once(facts, true, expected));
  }
}
