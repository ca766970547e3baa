package dev.loopopt.vector;

import dev.loopopt.analysis.Intervals;
import dev.loopopt.ir.Body;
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
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * One vector loop under construction. It takes over from scalar values, runs the iterations that it
 * can, and yields scalar values again, so stages and the scalar loop follow each other freely.
 */
final class Stage {
  /**
   * The size of an iteration.
   *
   * @param bits the width of the widest lane; every vector has the same number of lanes
   * @param masked whether this is one partial vector, at the end of the range
   */
  record Shape(Target target, int bits, int unroll, boolean masked) {
    int lanes() {
      return target.vectorBytes() * 8 / bits;
    }
  }

  /** The next index, and the loop's carried values at that iteration. */
  record Progress(Expr index, List<Expr> carried) {}

  private final Source source;
  private final Divergence divergence;
  private final Shape shape;
  private final Progress start;
  private final Narrowing narrowing;
  private final Values values;
  private final Var at = new Var(Prim.INT, "at");
  private final Var position;
  private final Builder before = new Builder();
  private final Map<Var, Expr> inits = new LinkedHashMap<>();
  private final Map<Var, Expr> nexts = new HashMap<>();
  private final Map<Var, Expr> results = new HashMap<>();
  private final Map<Var, Cursor> cursors = new LinkedHashMap<>();
  private final List<Supplier<List<Expr>>> hazards = new ArrayList<>();
  private Expr precondition;
  private int line;

  Stage(Source source, Divergence divergence, Shape shape, Progress start) {
    this.source = source;
    this.divergence = divergence;
    this.shape = shape;
    this.start = start;
    Loop loop = source.loop();
    this.precondition = source.precondition();
    this.line = loop.line();
    this.narrowing = new Narrowing(shape.bits, loop.index(), divergence, source.intervals());
    this.values = new Values(this, loop, at);
    this.position = new Var(Prim.INT, "next");
  }

  Loop loop() {
    return source.loop();
  }

  Intervals intervals() {
    return source.intervals();
  }

  boolean isPadded(Expr array) {
    return source.padded().contains(array);
  }

  Divergence divergence() {
    return divergence;
  }

  boolean varies(Expr value) {
    return divergence.varies(value);
  }

  Narrowing narrowing() {
    return narrowing;
  }

  Values values() {
    return values;
  }

  /** The carried values that count selected iterations and have no lanes of their own. */
  Map<Var, Cursor> cursors() {
    return cursors;
  }

  Target target() {
    return shape.target;
  }

  int bits() {
    return shape.bits;
  }

  int lanes() {
    return shape.lanes();
  }

  int unroll() {
    return shape.unroll;
  }

  /** The scalar iterations in one of this stage. */
  int step() {
    return lanes() * unroll();
  }

  boolean isMasked() {
    return shape.masked;
  }

  Expr from() {
    return start.index;
  }

  Expr to() {
    return loop().counted().to();
  }

  /** The index in the first lane. */
  Var at() {
    return at;
  }

  /** For results: the index of the first iteration that this stage did not run. */
  Var position() {
    return position;
  }

  /** The lanes that lie within the loop's range. */
  List<Expr> active() {
    return isMasked()
        ? List.of(Vectors.firstLanes(Exprs.sub(to(), at), lanes()))
        : values.everywhere(Const.TRUE);
  }

  /** The mask of the last lane of the last part that lies within the loop's range. */
  Expr lastLane() {
    Expr count = isMasked() ? Exprs.sub(to(), from()) : Const.of(lanes());
    Expr others = Vectors.firstLanes(Exprs.add(count, -1), lanes());
    return Exprs.and(Vectors.firstLanes(count, lanes()), Exprs.not(others));
  }

  /** Statements that run once, in front of the loop. */
  Builder before() {
    return before;
  }

  /** Skips the stage unless an invariant condition holds. */
  void require(Expr condition) {
    precondition = Exprs.and(precondition, condition);
  }

  Expr precondition() {
    return precondition;
  }

  /** Ends the stage, before any store, at an iteration where one of these masks has a lane. */
  void stopWhere(Supplier<List<Expr>> masks) {
    hazards.add(masks);
  }

  List<Supplier<List<Expr>>> hazards() {
    return hazards;
  }

  private boolean hasExits() {
    return loop().hasBreak() || !hazards.isEmpty();
  }

  /** Whether the stage can leave iterations undone that fill its vectors. */
  boolean canStopEarly() {
    return hasExits() || !precondition.equals(Const.TRUE);
  }

  /** The value that one of the scalar loop's carried variables has when the stage starts. */
  Expr initial(Var carried) {
    return start.carried.get(loop().carried().indexOf(carried));
  }

  /** Adds a variable to the vector loop. */
  Var carry(Expr init) {
    Var carried = new Var(init.type(), "acc");
    inits.put(carried, init);
    return carried;
  }

  void next(Var carried, Expr value) {
    nexts.put(carried, value);
  }

  /** Gives a scalar carried value after at least one iteration, from this stage's variables. */
  void result(Var carried, Expr value) {
    results.put(carried, value);
  }

  /** Names the statement that refusals blame from now on. */
  void reached(Stmt statement) {
    line = statement.line() == 0 ? loop().line() : statement.line();
  }

  Declined declined(String what) {
    return new Declined(Cause.NOT_VECTORIZABLE, what, line);
  }

  /**
   * The finished stage, which yields the carried values and then the next index.
   *
   * @param body the vector loop's statements, where each {@code Break} lists only the next index
   *     and then replacements for the variables that were carried first
   */
  Body build(Body body) {
    List<Var> carried = new ArrayList<>(inits.keySet());
    List<Expr> first = new ArrayList<>(inits.values());
    List<Expr> next = new ArrayList<>();
    for (Var variable : carried) {
      next.add(nexts.getOrDefault(variable, variable));
    }
    Expr whole = Exprs.add(from(), Vectors.with(Op.AND, Exprs.sub(to(), from()), -step()));
    Expr end = isMasked() ? to() : whole;
    boolean exits = hasExits();
    if (exits) {
      carried.add(0, position);
      first.add(0, from());
      next.add(0, isMasked() ? to() : Exprs.add(at, step()));
    }
    Builder iteration = new Builder();
    for (Stmt statement : body.statements()) {
      iteration.add(statement instanceof Stmt.Break exit ? completed(exit, carried) : statement);
    }
    Loop.Range range = new Loop.Range(at, from(), end, step());
    List<Var> last = Builder.varsLike(carried);
    before.add(new Loop(last, range, carried, first, iteration.build(next), loop().line()));

    Cloner after = new Cloner().bind(position, end).bind(carried, last);
    Expr reached = after.expr(position);
    List<Expr> yields = new ArrayList<>();
    for (Var variable : loop().carried()) {
      Expr value = after.expr(Objects.requireNonNull(results.get(variable)));
      yields.add(exits ? Exprs.select(Exprs.lt(from(), reached), value, initial(variable)) : value);
    }
    yields.add(reached);
    List<Expr> skipped = new ArrayList<>(start.carried);
    skipped.add(from());
    Expr enough = Exprs.le(Exprs.add(from(), step()), to());
    if (isMasked()) {
      enough = Exprs.and(Exprs.lt(from(), to()), Exprs.not(enough));
    }
    Builder out = new Builder();
    return out.build(
        out.branch(Exprs.and(enough, precondition), before.build(yields), Body.yielding(skipped)));
  }

  private static Stmt completed(Stmt.Break exit, List<Var> carried) {
    List<Expr> all = new ArrayList<>(exit.values());
    all.addAll(carried.subList(all.size(), carried.size()));
    return new Stmt.Break(exit.condition(), all, exit.line());
  }
}
