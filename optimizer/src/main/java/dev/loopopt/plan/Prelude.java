package dev.loopopt.plan;

import dev.loopopt.analysis.Bounds;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Reference;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Interpreter;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.transform.Entry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The reads and guards in front of a kernel's loop, collected while it is planned. Each also runs
 * on the values seen at the site, so a guard that would fail there is never added.
 */
final class Prelude implements Entry {
  private final List<Stmt> statements = new ArrayList<>();
  private final Set<Var> invariants;
  private final Set<Expr> assumed = new HashSet<>();
  private final Map<List<Object>, Expr> computed = new HashMap<>();
  private final Map<Expr, Long> values = new HashMap<>();
  private final Map<Expr, Matrix> matrices = new LinkedHashMap<>();
  private final ScratchArrays scratch;
  private final @Nullable Interpreter live;
  private double charges;
  private boolean subscriptsWrap;

  Prelude(List<Var> params, Environment.@Nullable Live seen) {
    invariants = new HashSet<>(params);
    live = seen == null ? null : new Interpreter(seen.members()).bind(params, seen.arguments());
    scratch = new ScratchArrays(seen != null);
  }

  List<Stmt> statements() {
    return statements;
  }

  /** The statements with each run of checks as one, and only the tightest of like bounds. */
  List<Stmt> mergedStatements() {
    List<Stmt> merged = new ArrayList<>();
    Map<Expr, Expr> run = new LinkedHashMap<>();
    for (int i = 0; i < statements.size(); i++) {
      if (!(statements.get(i) instanceof Stmt.Check check)) {
        merged.add(statements.get(i));
        continue;
      }
      Expr condition = check.condition();
      boolean isBound =
          condition.is(Op.LE)
              && condition.arg(0) instanceof Const
              && condition.arg(0).type().lane().isInteger();
      run.merge(
          isBound ? condition.arg(1) : condition,
          condition,
          (a, b) -> isBound ? Exprs.le(Exprs.max(a.arg(0), b.arg(0)), a.arg(1)) : a);
      if (i + 1 == statements.size() || !(statements.get(i + 1) instanceof Stmt.Check)) {
        merged.add(check.with(Exprs.all(run.values())));
        run.clear();
      }
    }
    return merged;
  }

  /** Notes what a statement costs on each run, where its kind does not tell. */
  void charge(double cycles) {
    charges += cycles;
  }

  void noteWrappingSubscript() {
    subscriptsWrap = true;
  }

  /** Whether some subscript may differ from its polynomial, since no guard could bound it. */
  boolean subscriptsWrap() {
    return subscriptsWrap;
  }

  double charges() {
    return charges;
  }

  /** An interpreter of its own that knows the invariants. There must be live values. */
  Interpreter values() {
    return Objects.requireNonNull(live).copy();
  }

  /** What the guards ensure, in words. */
  List<String> purposes() {
    Set<String> purposes = new LinkedHashSet<>();
    for (Stmt statement : statements) {
      if (statement instanceof Stmt.Check check) {
        purposes.add(check.detail());
      }
    }
    return List.copyOf(purposes);
  }

  Collection<Matrix> matrices() {
    return matrices.values();
  }

  boolean hashesRows() {
    return matrices.values().stream().anyMatch(Matrix::isWritten);
  }

  ScratchArrays scratchArrays() {
    return scratch;
  }

  void register(Matrix matrix) {
    matrices.put(matrix.snapshot(), matrix);
  }

  /** The matrix whose snapshot {@code base} is, if any. */
  @Nullable Matrix matrix(Expr base) {
    return matrices.get(base);
  }

  @Override
  public boolean isInvariant(Expr value) {
    return invariants.containsAll(value.vars());
  }

  @Override
  public OptionalLong observed(Expr invariant) {
    if (invariant instanceof Const constant) {
      return OptionalLong.of(constant.bits());
    }
    if (live == null || !live.canEvaluate(invariant)) {
      return OptionalLong.empty();
    }
    return OptionalLong.of(values.computeIfAbsent(invariant, live::bits));
  }

  @Override
  public boolean assume(Expr condition, String purpose) {
    if (!isInvariant(condition) || observed(condition).orElse(1) == 0) {
      return false;
    }
    for (Expr part : Exprs.conjuncts(condition)) {
      if (assumed.add(part)) {
        statements.add(new Stmt.Check(part, Stmt.Check.Reason.ASSUMPTION, purpose, 0));
      }
    }
    return true;
  }

  @Override
  public Expr compute(Stmt statement) {
    List<Object> key = new ArrayList<>(statement.operands());
    if (statement instanceof Stmt.GetField get) {
      key.add(get.field());
    } else if (statement instanceof Stmt.Call call) {
      key.add(call.callee());
    }
    Expr known = computed.get(key);
    if (known == null) {
      Var result = statement.results().get(0);
      statements.add(statement);
      invariants.addAll(statement.results());
      if (live != null) {
        live.execute(statement);
      }
      computed.put(key, result);
      return result;
    }
    return known;
  }

  @Override
  public Expr lengthOf(Expr array) {
    Matrix matrix = matrices.get(Reference.baseOf(array));
    if (matrix == null) {
      return scratch.lengthOf(array).orElse(Exprs.length(array));
    }
    int depth = 0;
    for (Expr row = array; row.is(Op.ROW); row = row.arg(0)) {
      depth++;
    }
    return matrix.extents().get(depth);
  }

  @Override
  public Expr scratch(Prim element, Polynomial length) {
    return reserve(element, length, Const.of(0));
  }

  @Override
  public Expr scratchRows(Prim element, Polynomial count, Expr width) {
    return reserve(element, count, width);
  }

  private Var reserve(Prim element, Polynomial length, Expr width) {
    Polynomial elements = Const.is(width, 0) ? length : length.times(Polynomial.atom(width));
    Polynomial room = Polynomial.of(ScratchArrays.MAX_BYTES / element.bytes()).minus(elements);
    if (!assume(Bounds.nonNegative(room), "scratch memory is within its limit")) {
      throw new Declined(Cause.LIMIT, "too much scratch memory", 0);
    }
    Expr size = Exprs.convert(Exprs.max(length.toExpr(Prim.LONG), Const.ofLong(0)), Prim.INT);
    Var array = scratch.reserve(element, size, width);
    invariants.add(array);
    return array;
  }

  @Override
  public Expr flattened(Expr base) {
    Matrix matrix = matrices.get(base);
    if (matrix == null || matrix.isWritten()) {
      throw new Declined(Cause.NOT_VECTORIZABLE, "the rows of " + base + " are written", 0);
    }
    Expr flat = scratch.copyOf(matrix).orElse(null);
    if (flat == null) {
      flat = scratch(matrix.element(), matrix.count(matrix.extents().size()));
      scratch.fill(flat, matrix);
    }
    return flat;
  }
}
