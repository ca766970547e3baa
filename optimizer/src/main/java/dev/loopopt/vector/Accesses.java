package dev.loopopt.vector;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.List;

/** Widens loads and stores according to how their addresses move from lane to lane. */
final class Accesses {
  private final Stage stage;
  private final Values values;
  private final Interleaving interleaving;

  Accesses(Stage stage) {
    this.stage = stage;
    this.values = stage.values();
    this.interleaving = new Interleaving(stage, this);
  }

  void widen(Stmt.Access access, Body body, List<Expr> reached, Builder out) {
    if (stage.varies(access.array()) || !(access.type() instanceof Prim)) {
      throw stage.declined("an access to another array in each iteration");
    }
    if (!stage.varies(access.index())) {
      uniform(access, reached, out);
      return;
    }
    List<Expr> masks = Vectors.and(reached, values.of(access.when()));
    for (Cursor cursor : stage.cursors().values()) {
      if (access.index().uses(cursor.carried())) {
        cursor.widen(access, masks, stage, out);
        return;
      }
    }
    int stride = stride(access);
    if (stride == 0) {
      indexed(access, masks, out);
    } else if (access instanceof Stmt.Load load && needsSpeculation(load, masks)) {
      speculate(load, stride, out);
    } else {
      interleaving.widen(access, stride, body, masks, out);
    }
  }

  /** The elements between the addresses of neighbouring lanes, or zero if many or unknown. */
  int stride(Stmt.Access access) {
    Var index = stage.loop().index();
    Polynomial address = Polynomial.of(access.index());
    Polynomial stride = address.coefficient(index);
    for (Expr atom : address.atoms()) {
      if (!atom.equals(index) && stage.varies(atom)) {
        return 0;
      }
    }
    boolean small = stride.isConstant() && Math.abs(stride.constant()) <= Interleaving.MAX_STRIDE;
    return small ? (int) stride.constant() : 0;
  }

  private void uniform(Stmt.Access access, List<Expr> reached, Builder out) {
    if (!(access instanceof Stmt.Load load)) {
      throw stage.declined("a store to the same element in each iteration");
    }
    boolean varies = stage.varies(load.when());
    Expr when =
        varies
            ? Vectors.any(Vectors.and(reached, values.of(load.when())))
            : values.scalar(load.when());
    Var result = load.result().fresh();
    Expr array = values.scalar(load.array());
    out.add(new Stmt.Load(result, array, values.scalar(load.index()), when, load.line()));
    if (varies) {
      bindWhereRead(load, values.everywhere(result));
    } else {
      values.bindScalar(load.result(), result);
    }
  }

  private void bindWhereRead(Stmt.Load load, List<Expr> read) {
    List<Expr> zeros = values.of(Const.zero(load.type()));
    values.bind(load.result(), Vectors.select(values.of(load.when()), read, zeros));
  }

  private boolean needsSpeculation(Stmt.Load load, List<Expr> masks) {

    if (Vectors.isFull(masks.get(0))
        || stage.isMasked()
        || !IndexFunction.covers(stage.loop(), load.index())) {
      return false;
    }
    Var result = new Var(new Type.Vector(load.type().lane(), stage.lanes()), "v");
    Stmt.Load masked = new Stmt.Load(result, load.array(), stage.at(), masks.get(0), 0);
    return !stage.target().supports(masked);
  }

  /** Reads every lane of a conditional load, if the array is long enough for that. */
  private void speculate(Stmt.Load load, int stride, Builder out) {
    Expr first = Cloner.substitute(load.index(), stage.loop().index(), stage.from());
    Expr trips = Exprs.sub(wide(stage.to()), wide(stage.from()));
    Expr last = Exprs.add(wide(first), Exprs.mul(Exprs.add(trips, -1), stride));
    stage.require(Exprs.inBounds(load.array(), first));
    stage.require(Exprs.le(Const.ofLong(0), last));
    stage.require(Exprs.lt(last, wide(Exprs.length(load.array()))));
    Stmt.Load always =
        new Stmt.Load(load.result().fresh(), load.array(), load.index(), Const.TRUE, load.line());
    bindWhereRead(
        load, interleaving.read(List.of(always), stride, values.of(Const.TRUE), out).get(0));
  }

  private static Expr wide(Expr value) {
    return Exprs.convert(value, Prim.LONG);
  }

  private void indexed(Stmt.Access access, List<Expr> masks, Builder out) {
    if (access instanceof Stmt.Load load) {
      List<Expr> entries = Repeats.read(load, masks, stage, out);
      if (entries == null) {
        entries = Tables.lookUp(load, stage);
      }
      if (entries != null) {
        bindWhereRead(load, entries);
        return;
      }
    }
    Expr array = values.scalar(access.array());
    List<Expr> indices = values.of(access.index());
    List<Expr> read = new ArrayList<>();
    for (int part = 0; part < stage.unroll(); part++) {
      Expr index = indices.get(part);
      if (access instanceof Stmt.Store store) {
        Expr value = values.of(store.value()).get(part);
        out.add(new Stmt.Store(array, index, value, masks.get(part), store.line()));
      } else {
        read.add(Window.load(array, index, masks.get(part), access.line(), out));
      }
    }
    if (access instanceof Stmt.Load load) {
      values.bind(load.result(), read);
    }
  }
}
