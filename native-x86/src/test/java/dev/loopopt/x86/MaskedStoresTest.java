package dev.loopopt.x86;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.x86.machine.Features;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Stores under empty, full, mixed and leading masks, each of which takes its own path on AVX2. */
class MaskedStoresTest {
  private static final int LENGTH = 512;

  @ParameterizedTest
  @EnumSource(Features.class)
  void writeExactlyTheirLanes(Features features) {
    Machine machine = new Machine(features);
    int checked = 0;
    for (Prim lane : List.of(Prim.INT, Prim.FLOAT, Prim.LONG, Prim.DOUBLE)) {
      for (int lanes = 2; lanes * lane.bytes() <= features.vectorBytes(); lanes *= 2) {
        Object keys = Data.array(Prim.INT, LENGTH, at -> at / 16 % 20 - 2 - at % 3);
        Object values = Data.array(lane, LENGTH, at -> at + 1);
        for (boolean leading : List.of(false, true)) {
          machine.check(
              "masked store",
              copy(Data.type(lane, lanes), leading),
              List.of(keys, values, Data.array(lane, LENGTH, at -> 0)));
          checked++;
        }
      }
    }
    assertTrue(checked >= 20, "checked " + checked);
  }

  /** Copies where the key is positive, or as many leading lanes as the first key says. */
  private static Routine copy(Type type, boolean leading) {
    Var keys = Data.arrayOf(Prim.INT);
    Var from = Data.arrayOf(type.lane());
    Var to = Data.arrayOf(type.lane());
    Builder out = new Builder();
    out.loop(
        Const.of(0),
        Const.of(LENGTH),
        type.lanes(),
        List.of(),
        (body, at, carried) -> {
          Expr key = Data.load(body, keys, at, type.withLane(Prim.INT), Const.TRUE);
          Expr mask =
              leading
                  ? Data.apply(Op.FIRST_LANES, type.withLane(Prim.BOOL), body.load(keys, at))
                  : Exprs.lt(Const.zero(key.type()), key);
          Data.store(body, to, at, Data.load(body, from, at, type, Const.TRUE), mask);
          return carried;
        });
    return Machine.routine(List.of(keys, from, to), out.build());
  }
}
