package dev.loopopt.plan;

import dev.loopopt.analysis.Bounds;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Reference;
import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.support.Rows;
import dev.loopopt.transform.Helpers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Settles all aliasing before a kernel starts. Arrays that were seen to be one become one variable,
 * and guards keep the others apart wherever one is written. An array of arrays becomes a {@link
 * Matrix}, whose rows are pure values.
 */
final class AliasGuards extends Cloner {
  private static final int MAX_ROWS = 1 << 22;

  private final Prelude prelude;
  private final List<Expr> bases = new ArrayList<>();
  private final Set<Expr> written = new HashSet<>();
  private final Map<Expr, Matrix> matrices = new HashMap<>();

  private AliasGuards(Prelude prelude) {
    this.prelude = prelude;
  }

  static Body run(Body body, Prelude prelude) {
    AliasGuards pass = new AliasGuards(prelude);
    pass.findBases(body);
    Body merged = pass.mergeEqual().body(body);
    pass.snapshot();
    pass.separate();
    return pass.body(merged);
  }

  private void findBases(Body body) {
    Map<Expr, Expr> rowOf = new HashMap<>();
    Set<Expr> found = new LinkedHashSet<>();
    for (Stmt.Access access : Walk.all(body, Stmt.Access.class)) {
      Expr base = rowOf.getOrDefault(access.array(), access.array());
      if (!prelude.isInvariant(base) || !(((Type.Array) base.type()).leaf() instanceof Prim)) {
        String what = access.type().isReference() ? "an object" : "an array";
        throw new Declined(Cause.UNSUPPORTED, what + " that changes in the loop", access.line());
      }
      found.add(base);
      if (access instanceof Stmt.Load load && load.type().isReference()) {
        rowOf.put(load.result(), base);
      } else if (access instanceof Stmt.Store) {
        written.add(base);
      }
    }
    bases.addAll(found);
  }

  /** Also names each array by a variable, as the analyses expect. */
  private Cloner mergeEqual() {
    Cloner merged = new Cloner();
    List<Expr> all = List.copyOf(bases);
    bases.clear();
    for (Expr base : all) {
      Expr name = null;
      for (Expr other : bases) {
        if (name == null
            && other.type().equals(base.type())
            && prelude.assumeIfSeen(Exprs.eq(base, other), base + " and " + other + " are one")) {
          name = other;
        }
      }
      if (name == null) {
        name = base instanceof Var ? base : name("array", base);
        bases.add(name);
      }
      merged.bind(base, name);
      if (written.contains(base)) {
        written.add(name);
      }
    }
    return merged;
  }

  /** Copies the matrices' row references, and finds the arrays that are rows of one. */
  private void snapshot() {
    for (Expr base : List.copyOf(bases)) {
      if (rank(base) > 1 && bases.contains(base)) {
        Expr copy = prelude.compute(Helpers.call(Rows.class, "snapshot", base));
        Expr rows = name(base.toString(), Exprs.apply(Op.AS, base.type(), copy));
        require(Exprs.notNull(rows), base + " has no null row");
        List<Expr> extents = new ArrayList<>(List.of(Exprs.length(base)));
        for (int depth = 1; depth < rank(base); depth++) {
          Expr extent = prelude.compute(Helpers.call(Rows.class, "extent", rows, Const.of(depth)));
          require(Exprs.le(Const.of(0), extent), base + " is rectangular");
          extents.add(extent);
        }
        adoptRows(base, rows);
        Matrix matrix = new Matrix(base, rows, extents, written.contains(base));
        matrices.put(base, matrix);
        prelude.register(matrix);
      }
    }
  }

  private void adoptRows(Expr base, Expr rows) {
    for (Expr other : List.copyOf(bases)) {
      if (rank(other) == 1
          && other.type().equals(Exprs.elementType(base))
          && (written.contains(base) || written.contains(other))) {
        Expr position = prelude.compute(Helpers.call(Rows.class, "indexOf", rows, other));
        if (prelude.assumeIfSeen(Exprs.le(Const.of(0), position), other + " is a row of " + base)) {
          bind(other, Exprs.row(rows, position));
          bases.remove(other);
          if (written.contains(other)) {
            written.add(base);
          }
        }
      }
    }
  }

  private void separate() {
    for (int i = 0; i < bases.size(); i++) {
      Expr a = bases.get(i);
      if (written.contains(a) && rank(a) > 1) {
        tableOf(a);
      }
      for (Expr b : bases.subList(0, i)) {
        boolean sameElements =
            ((Type.Array) a.type()).leaf().equals(((Type.Array) b.type()).leaf());
        if (sameElements && (written.contains(a) || written.contains(b))) {
          boolean aLeads = rank(a) > 1 && (written.contains(a) || rank(b) == 1);
          Expr apart = aLeads ? areApart(a, b) : areApart(b, a);
          require(apart, b + " and " + a + " do not alias");
        }
      }
    }
  }

  /** {@code a} is the matrix to search, if either is one. */
  private Expr areApart(Expr a, Expr b) {
    if (rank(a) == 1) {
      return rank(b) == 1 ? Exprs.ne(a, b) : areApart(b, a);
    }
    if (rank(a) == 2 && rank(b) == 1) {
      Expr position = prelude.compute(Helpers.call(Rows.class, "indexOf", rowsOf(a), b));
      return Exprs.lt(position, Const.of(0));
    }
    return prelude.compute(Helpers.call(Rows.class, "isNew", tableOf(a), rowsOf(b), Const.FALSE));
  }

  private Expr tableOf(Expr base) {
    Polynomial count = Objects.requireNonNull(matrices.get(base)).rowCount();
    require(
        Bounds.nonNegative(Polynomial.of(MAX_ROWS).minus(count)), base + " is within the limit");
    require(Bounds.nonNegative(count.plus(-1)), base + " has rows");
    Expr table =
        prelude.compute(Helpers.call(Rows.class, "table", rowsOf(base), count.toExpr(Prim.INT)));
    require(Exprs.notNull(table), "the rows of " + base + " are distinct");
    return table;
  }

  private Expr rowsOf(Expr base) {
    Matrix matrix = matrices.get(base);
    return matrix == null ? base : matrix.snapshot();
  }

  private Expr name(String name, Expr value) {
    return prelude.compute(new Stmt.Let(new Var(value.type(), name), value));
  }

  private void require(Expr condition, String purpose) {
    if (!prelude.assume(condition, purpose)) {
      throw new Declined(Cause.GUARDS_FAIL, "it is not so that " + purpose, 0);
    }
  }

  private static int rank(Expr array) {
    return ((Type.Array) array.type()).rank();
  }

  @Override
  public void statement(Stmt source, Builder out) {
    if (source instanceof Stmt.Load load && load.type().isReference()) {
      bind(load.result(), Exprs.row(rowsOf(expr(load.array())), expr(load.index())));
    } else {
      super.statement(source, out);
    }
  }

  /** The check of a row's number precedes its uses, so the row exists and has the common length. */
  @Override
  protected Expr rewrite(Apply source, List<Expr> args) {
    if (args.get(0).is(Op.ROW) && prelude.matrix(Reference.baseOf(args.get(0))) != null) {
      if (source.is(Op.LENGTH)) {
        return prelude.lengthOf(args.get(0));
      }
      if (source.is(Op.EQ) && args.get(1) instanceof Const) {
        return Const.FALSE;
      }
    }
    return super.rewrite(source, args);
  }
}
