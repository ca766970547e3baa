package dev.loopopt.vector;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Loads whose index stays on each element for several iterations: {@code bits[i >> 3]}. */
final class Repeats {
  private Repeats() {}

  /** The elements in each lane, from one contiguous load per vector; null for other loads. */
  static @Nullable List<Expr> read(Stmt.Load load, List<Expr> masks, Stage stage, Builder out) {
    Var index = stage.loop().index();
    Expr scaled = null;
    Polynomial address = Polynomial.of(load.index());
    for (Expr atom : address.atoms()) {
      if (stage.varies(atom) && scaled != null) {
        return null;
      }
      scaled = stage.varies(atom) ? atom : scaled;
    }
    if (scaled == null
        || !Vectors.isFull(masks.get(0))
        || !address.coefficient(scaled).is(1)
        || !(scaled.is(Op.SHR) || scaled.is(Op.USHR))
        || !(scaled.arg(1) instanceof Const count)
        || !IndexFunction.covers(stage.loop(), scaled)
        || !Polynomial.of(scaled.arg(0)).stride(index).orElse(Polynomial.ZERO).is(1)) {
      return null;
    }
    int lanes = stage.lanes();
    int period = 1 << count.bits();
    if (period > lanes / 2 || period < 0) {
      return null;
    }
    // Every vector starts at the same place within an element, if the dividend does not wrap.
    Expr start = Cloner.substitute(scaled.arg(0), index, stage.from());
    stage.require(Exprs.and(Exprs.le(Const.of(0), start), Exprs.lt(start, Const.of(Loop.LIMIT))));
    stage.require(Exprs.le(Const.of(0), stage.from()));
    Prim element = load.type().lane();
    Prim key = Vectors.integer(element.bits());
    int whole = lanes / period;
    Expr phase =
        Vectors.broadcast(Exprs.convert(Vectors.with(Op.AND, start, period - 1L), key), lanes);
    Expr within =
        Vectors.with(Op.USHR, Exprs.add(phase, Vectors.constant(key, lanes, k -> k)), count.bits());
    // The last lanes may reach one more element: a second load ends with the one that they read.
    Expr overhang = Exprs.min(Vectors.with(Op.AND, start, period - 1L), Const.of(1));
    Expr beyond = Vectors.with(Op.EQ, within, whole);
    Expr positions = Exprs.select(beyond, new Const(within.type(), 2L * whole - 1), within);
    Expr array = stage.values().scalar(load.array());
    Expr all = Vectors.broadcast(Const.TRUE, whole);
    List<Expr> parts = new ArrayList<>();
    for (int part = 0; part < stage.unroll(); part++) {
      Expr first = Exprs.add(stage.values().scalar(load.index()), (long) part * whole);
      Expr front = Window.load(array, first, all, load.line(), out);
      Expr back = Window.load(array, Exprs.add(first, overhang), all, load.line(), out);
      parts.add(Tables.permute(Vectors.shuffle(front, back, 2 * whole, k -> k), positions));
    }
    return parts;
  }
}
