package dev.loopopt.vector;

import dev.loopopt.analysis.Facts;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Reductions;
import dev.loopopt.analysis.Reference;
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
import dev.loopopt.ir.Walk;
import dev.loopopt.transform.Helpers;
import dev.loopopt.transform.Loops;
import dev.loopopt.transform.Ranges;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs copies, comparisons, searches and counts of a flat loop in bulk, through the JDK's
 * intrinsics. Each method returns null for a loop of another kind.
 */
final class BulkForms {
  /** Most comparisons end within this many elements, and never need the call. */
  private static final int NEAR = 8;

  private final Loop loop;
  private final Facts facts;
  private final Expr from;
  private final Expr to;

  BulkForms(Loop loop, Facts facts) {
    this.loop = loop;
    this.facts = facts;
    this.from = loop.counted().from();
    this.to = loop.counted().to();
  }

  /** HotSpot vectorizes a copy only where both indices are the same. */
  @Nullable Body copy() {
    List<Stmt> statements = loop.body().statements();
    if (!Loops.isCopy(loop)
        || !(statements.get(0) instanceof Stmt.Load load
            && statements.get(1) instanceof Stmt.Store store)
        || !EarlyLoads.isStream(load, loop)
        || !EarlyLoads.isStream(store, loop)
        || Polynomial.of(load.index()).equals(Polynomial.of(store.index()))) {
      return null;
    }
    Expr source = at(load, from);
    Expr destination = at(store, from);
    boolean mayOverlap = Reference.baseOf(load.array()).equals(Reference.baseOf(store.array()));
    if (mayOverlap && !facts.assumeIfSeen(Exprs.le(destination, source), "a copy moves down")) {
      return null;
    }
    Builder then = new Builder();
    then.add(
        Helpers.arraycopy(load.array(), source, store.array(), destination, Exprs.sub(to, from)));
    Builder out = new Builder();
    return out.build(out.branch(Exprs.lt(from, to), then.build(), new Builder().build()));
  }

  /** Skips the iterations in which two integer arrays are equal, if none of those leaves. */
  @Nullable Body mismatch() {
    List<Stmt.Load> loads = new EarlyLoads(loop).all();
    Expr leaves = leaves();
    if (leaves == null
        || loads.size() != 2
        || !loads.stream().allMatch(load -> EarlyLoads.isStream(load, loop))) {
      return null;
    }
    Stmt.Load a = loads.get(0);
    Stmt.Load b = loads.get(1);
    Prim type = a.type().lane();
    if (b.type() != type
        || type.isFloating()
        || !Cloner.substitute(leaves, b.result(), a.result()).equals(Const.FALSE)) {
      return null;
    }
    Class<?> array = type.javaClass().arrayType();
    List<Class<?>> params = List.of(array, int.class, int.class, array, int.class, int.class);
    Expr near = Ranges.min(to, Exprs.add(from, NEAR));
    Function<Loop, Body> far =
        rest ->
            skipping(
                rest,
                1,
                out -> {
                  Expr equal =
                      out.add(
                              Helpers.call(
                                  Arrays.class,
                                  "mismatch",
                                  params,
                                  a.array(),
                                  at(a, near),
                                  at(a, to),
                                  b.array(),
                                  at(b, near),
                                  at(b, to)))
                          .get(0);
                  return Exprs.select(Exprs.lt(equal, Const.of(0)), to, Exprs.add(near, equal));
                });
    return Ranges.sequence(
        loop, List.of(new Ranges.Piece(from, near), new Ranges.Piece(near, to, far)));
  }

  /** Skips the words in which no byte makes the loop leave. */
  @Nullable Body search() {
    ByteWords words = new ByteWords(loop, facts);
    Expr leaves = leaves();
    Expr found = leaves == null ? null : words.test(leaves);
    if (found == null) {
      return null;
    }
    return skipping(
        loop,
        ByteWords.BYTES,
        out -> {
          words.open(out);
          Expr end = wholeWordsEnd();
          return out.loop(
                  from,
                  end,
                  ByteWords.BYTES,
                  List.of(end),
                  (body, at, unchanged) -> {
                    Expr result = words.read(at, body).expr(found);
                    body.add(
                        new Stmt.Break(
                            Exprs.ne(result, Const.ofLong(0)), List.of(at), loop.line()));
                    return unchanged;
                  })
              .get(0);
        });
  }

  /** Counts the bytes that pass tests, a word at a time. */
  @Nullable Body count() {
    if (loop.carried().isEmpty() || loop.hasBreak() || Walk.writes(loop)) {
      return null;
    }
    ByteWords words = new ByteWords(loop, facts);
    List<Expr> counts = new ArrayList<>();
    for (Var carried : loop.carried()) {
      Expr found =
          Reductions.of(loop, carried, false)
              .filter(sum -> sum.op() == Op.ADD && !sum.isScaled() && !sum.isWrapped())
              .map(sum -> Cursor.counted(sum.term()))
              .map(words::test)
              .orElse(null);
      if (found == null) {
        return null;
      }
      counts.add(Exprs.convert(Exprs.of(Op.BIT_COUNT, found), carried.type().lane()));
    }
    Builder then = new Builder();
    words.open(then);
    List<Expr> sums =
        then.loop(
            from,
            wholeWordsEnd(),
            ByteWords.BYTES,
            loop.inits(),
            (body, at, carried) ->
                Vectors.zip(Op.ADD, carried, words.read(at, body).exprs(counts)));
    Builder out = new Builder();
    List<Expr> inits =
        out.branch(Exprs.lt(from, to), then.build(sums), Body.yielding(loop.inits()));
    return out.build(out.add(Ranges.part(loop, wholeWordsEnd(), to, inits)));
  }

  /** Where an iteration leaves, if the others do nothing but move the index on. */
  private @Nullable Expr leaves() {
    for (Var carried : loop.carried()) {
      if (!IndexFunction.covers(loop, Reductions.next(loop, carried))) {
        return null;
      }
    }
    Expr leaves = Const.FALSE;
    for (Stmt.Break exit : Walk.all(loop, Stmt.Break.class)) {
      leaves = Exprs.or(leaves, exit.condition());
    }
    return loop.hasBreak()
            && !Walk.writes(loop)
            && !Reductions.isObserved(loop, loop.carried())
            && !leaves.usesAny(loop.carried())
        ? leaves
        : null;
  }

  /**
   * Runs a part from the index that {@code skip} finds, if it has at least {@code least}
   * iterations.
   */
  private static Body skipping(Loop part, int least, Function<Builder, Expr> skip) {
    Loop.Range range = part.counted();
    Builder then = new Builder();
    // The last skipped iteration runs after all, to give the carried values.
    Expr resumed = Exprs.max(range.from(), Exprs.add(skip.apply(then), -1));
    Builder out = new Builder();
    Expr enough = Exprs.le(Exprs.add(range.from(), least), range.to());
    Expr start =
        out.branch(enough, then.build(List.of(resumed)), Body.yielding(List.of(range.from())))
            .get(0);
    return out.build(out.add(Ranges.part(part, start, range.to(), part.inits())));
  }

  private Expr wholeWordsEnd() {
    return Ranges.wholeGroupsEnd(loop.counted(), ByteWords.BYTES);
  }

  private Expr at(Stmt.Access access, Expr iteration) {
    return Cloner.substitute(access.index(), loop.index(), iteration);
  }
}
