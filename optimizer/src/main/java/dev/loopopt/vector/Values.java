package dev.loopopt.vector;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** The vectors, one per unrolled part, that stand for each scalar value of the loop. */
final class Values {
  private final Stage stage;
  private final Cloner scalars = new Cloner();
  private final Map<Expr, List<Expr>> vectors = new HashMap<>();
  private final Map<Expr, Supplier<List<Expr>>> deferred = new HashMap<>();

  /** Variables of the body whose statements are still to come. */
  private final Set<Var> unbound;

  Values(Stage stage, Loop loop, Var firstIndex) {
    this.stage = stage;
    this.unbound = Walk.defined(loop);
    bindScalar(loop.index(), firstIndex);
  }

  void bindScalar(Expr source, Expr value) {
    scalars.bind(source, value);
    if (source instanceof Var variable) {
      unbound.remove(variable);
    }
  }

  void bind(Expr source, List<? extends Expr> parts) {
    vectors.put(source, List.copyOf(parts));
  }

  /** Gives a value's vectors when they are first needed. */
  void defer(Expr source, Supplier<List<Expr>> parts) {
    deferred.put(source, parts);
  }

  /** A uniform value, or the value in the first lane of one that varies with the index alone. */
  Expr scalar(Expr source) {
    if (source.usesAny(unbound)) {
      throw stage.declined("a carried value that is read before its update is known");
    }
    return scalars.expr(source);
  }

  List<Expr> of(Expr source) {
    List<Expr> parts = vectors.get(source);
    if (parts == null) {
      parts = widen(source);
      vectors.put(source, parts);
    }
    return parts;
  }

  /** A scalar of the new code in every lane of every part. */
  List<Expr> everywhere(Expr scalar) {
    return Collections.nCopies(stage.unroll(), Vectors.broadcast(scalar, stage.lanes()));
  }

  private List<Expr> widen(Expr source) {
    if (!(source.type() instanceof Prim type) || type.bits() > stage.bits()) {
      throw stage.declined("a value of type " + source.type());
    }
    if (!stage.varies(source)) {
      return everywhere(scalar(source));
    }
    Supplier<List<Expr>> definition = deferred.remove(source);
    if (definition != null) {
      return definition.get();
    }
    Var index = stage.loop().index();
    if (source.equals(index)
        || (source.is(Op.CONVERT) && source.arg(0).equals(index) && type.isInteger())) {
      return indices(type);
    }
    if (!(source instanceof Apply apply)) {
      throw stage.declined("the carried value " + source);
    }
    // A scalar and its bits have one width, so their lanes pair up.
    if (!(apply.op().isLanewise() || apply.is(Op.REINTERPRET))
        || apply.arg(0).type().isReference()) {
      throw stage.declined("the operation " + apply.op() + " on a reference");
    }
    if (apply.arg(0).type().lane().bits() > stage.bits()) {
      Expr narrow = stage.narrowing().narrowed(apply);
      if (narrow == null || narrow.equals(source)) {
        throw stage.declined("the operation " + apply.op() + " on " + apply.arg(0).type());
      }
      return of(narrow);
    }
    List<Expr> parts = new ArrayList<>();
    for (int part = 0; part < stage.unroll(); part++) {
      List<Expr> args = new ArrayList<>();
      for (Expr arg : apply.args()) {
        args.add(of(arg).get(part));
      }
      parts.add(Exprs.apply(apply.op(), new Type.Vector(type, stage.lanes()), args));
    }
    return parts;
  }

  /** The index is carried as a vector: an addition is cheaper than a broadcast. */
  private List<Expr> indices(Prim type) {
    int lanes = stage.lanes();
    Expr first = Vectors.broadcast(Exprs.convert(stage.from(), type), lanes);
    Var carried = stage.carry(Exprs.add(first, Vectors.constant(type, lanes, lane -> lane)));
    stage.next(carried, Exprs.add(carried, stage.step()));
    List<Expr> parts = new ArrayList<>();
    for (int part = 0; part < stage.unroll(); part++) {
      parts.add(Exprs.add(carried, (long) part * lanes));
    }
    return parts;
  }
}
