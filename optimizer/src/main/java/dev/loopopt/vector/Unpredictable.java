package dev.loopopt.vector;

import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Apply;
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
import dev.loopopt.transform.BranchFree;
import dev.loopopt.transform.Ranges;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Removes the branches that a flat loop's data decides. That loses where the processor would have
 * predicted them, so each stretch of the loop first looks at a sample of its own conditions.
 */
final class Unpredictable {
  /** A shorter loop does not repay its sample. */
  static final int MIN_TRIPS = 1024;

  private static final int STRETCH = 1 << 14;

  /** Of the 64 conditions in a sample, this many must differ from what each short period gives. */
  private static final int MIN_SURPRISES = 12;

  private static final int MAX_PERIOD = 4;
  private static final int MAX_SAMPLES = 3;

  /** With more iterations in 64 to run, finding them costs more than mispredicting them. */
  private static final int MAX_VISITS = 42;

  /** Past this many operations, computing both arms costs as much as a misprediction. */
  private static final int MAX_OPERATIONS = 40;

  private final Loop original;
  private final Loop loop;
  private final Scope scope;
  private final EarlyLoads early;
  private final BranchFree branchFree;
  private final boolean always;
  private final boolean handsBack;

  /**
   * With {@code always}, any such branch is rewritten, and short stretches run the new form too.
   *
   * @param handsBack whether the original code takes over where the loop has a {@code Break}
   */
  Unpredictable(Loop original, Loop flat, Scope scope, boolean always, boolean handsBack) {
    this.handsBack = handsBack;
    this.original = original;
    this.loop = flat;
    this.scope = scope;
    this.early = new EarlyLoads(flat);
    this.branchFree = new BranchFree(scope.facts());
    this.always = always;
  }

  /**
   * Null if the loop has no such branch, or no form without it.
   *
   * @param mayLose admits the forms that take twice as long as branches that are predicted, as they
   *     are when a program passes over the same data again and again
   */
  @Nullable Body rewrite(boolean mayLose) {
    Set<Var> changing = Walk.defined(loop);
    changing.remove(loop.index());
    boolean predicated =
        Walk.all(loop, Stmt.Access.class).stream()
            .anyMatch(access -> access.when().usesAny(changing));
    if (!mayLose && (predicated || choosesReals())) {
      return null;
    }
    return predicated ? filtered() : selected();
  }

  private boolean choosesReals() {
    return Walk.expressions(Walk.roots(loop.body())).stream()
        .anyMatch(value -> value.is(Op.SELECT) && value.type().lane().isFloating());
  }

  private @Nullable Body filtered() {
    Filter filter = BitFilter.of(loop, scope);
    Expr mask = filter == null ? null : mask(filter.wanted());
    if (filter == null || mask == null) {
      return null;
    }
    ByteWords words = new ByteWords(loop, scope.facts());
    Expr inWords = words.test(filter.wanted());
    BiFunction<Expr, Builder, Expr> bitsFrom =
        (first, out) -> inWords == null ? bits(mask, first, out) : bits(words, inWords, first, out);
    return sampled(
        List.of(mask),
        MAX_VISITS,
        part -> {
          Builder out = new Builder();
          if (inWords != null) {
            words.open(out);
          }
          return out.build(out.addAll(BitFilter.run(part, bitsFrom)));
        });
  }

  private @Nullable Body selected() {
    Set<Expr> conditions = new LinkedHashSet<>();
    boolean branches = false;
    int operations = 0;
    for (Expr value : Walk.expressions(Walk.roots(loop.body()))) {
      if (!(value instanceof Apply apply) || !value.usesAny(Walk.defined(loop))) {
        continue;
      }
      boolean slow =
          apply.op().form() == Op.Form.LIBRARY
              || List.of(Op.DIV, Op.REM, Op.SQRT).contains(apply.op());
      operations += slow ? MAX_OPERATIONS : apply.is(Op.CONVERT) ? 0 : 1;
      if (value.is(Op.SELECT) && value.type() != Prim.BOOL && early.decide(value.arg(0))) {
        conditions.add(value.arg(0));
        branches |= !isConditionalMove(value);
      }
    }
    List<Expr> masks = new ArrayList<>();
    for (Expr condition : conditions) {
      Expr mask = mask(condition);
      if (mask == null) {
        return null;
      }
      masks.add(mask);
    }
    if (conditions.isEmpty() || !(always || (branches && operations <= MAX_OPERATIONS))) {
      return null;
    }
    return sampled(
        masks.subList(0, Math.min(masks.size(), MAX_SAMPLES)),
        Long.SIZE,
        part -> Body.of(branchFree.apply(part, test -> isUnpredictable(test, part))));
  }

  /** A test against a running best seldom passes, and as a mask it would lengthen that chain. */
  private boolean isUnpredictable(Expr test, Loop part) {
    return test.usesAny(Walk.defined(part)) && (always || !test.usesAny(part.carried()));
  }

  /** HotSpot itself needs no branch for one comparison of integers with cheap arms. */
  private boolean isConditionalMove(Expr choice) {
    Expr test = choice.arg(0);
    if (!(test instanceof Apply compare)
        || compare.op().form() != Op.Form.COMPARE
        || !test.arg(0).type().lane().isInteger()
        || choice.type().lane().isFloating()) {
      return false;
    }
    Set<Expr> arms = Walk.expressions(choice.args().subList(1, 3));
    arms.removeAll(Walk.expressions(List.of(test)));
    long loads = arms.stream().filter(early::decide).count();
    return loads == 0
        && arms.stream().filter(Apply.class::isInstance).count() <= 2
        && arms.stream().noneMatch(value -> value.is(Op.SELECT));
  }

  private @Nullable Expr mask(Expr condition) {
    boolean plain =
        Walk.all(early.neededBy(condition), Stmt.Load.class).stream()
            .allMatch(load -> Vectors.isFull(load.when()));
    return plain ? branchFree.mask(condition) : null;
  }

  /**
   * Runs {@code fast} on the stretches where one of the samples is irregular and has few enough
   * bits set.
   */
  private Body sampled(List<Expr> masks, int mostSet, Function<Loop, Body> fast) {
    return Ranges.tile(
        loop,
        STRETCH,
        part -> {
          Loop.Range range = part.counted();
          Builder out = new Builder();
          Builder sample = new Builder();
          Expr verdict = Const.FALSE;
          for (Expr mask : masks) {
            verdict = Exprs.or(verdict, isIrregular(bits(mask, range.from(), sample), mostSet));
          }
          Expr enough = Exprs.le(Exprs.add(range.from(), MIN_TRIPS), range.to());
          Body unsampled = Body.yielding(List.of(always ? Const.TRUE : Const.FALSE));
          Expr irregular = out.branch(enough, sample.build(List.of(verdict)), unsampled).get(0);
          return out.build(out.branch(irregular, fast.apply(part), regular(part)));
        });
  }

  /** A loop that can hand back has lost its branches, and HotSpot's own code for it is faster. */
  private Body regular(Loop part) {
    Loop.Range range = part.counted();
    if (handsBack && part.hasBreak()) {
      Cloner start =
          new Cloner().bind(range.index(), range.from()).bind(part.carried(), part.inits());
      return Body.yielding(start.exprs(Walk.all(part, Stmt.Break.class).get(0).values()));
    }
    Loop source = loop.hasBreak() ? Ranges.reportingExit(original) : original;
    return Body.of(Ranges.part(source, range.from(), range.to(), part.inits()));
  }

  private static Expr isIrregular(Expr bits, int mostSet) {
    Expr irregular = Exprs.le(Exprs.of(Op.BIT_COUNT, bits), Const.ofLong(mostSet));
    for (int period = 1; period <= MAX_PERIOD; period++) {
      Expr surprises = Exprs.of(Op.XOR, bits, Vectors.with(Op.ROTATE_LEFT, bits, period));
      irregular =
          Exprs.and(
              irregular, Exprs.le(Const.ofLong(MIN_SURPRISES), Exprs.of(Op.BIT_COUNT, surprises)));
    }
    return irregular;
  }

  /** One bit for each of the 64 iterations from {@code first}, set where the mask is. */
  private Expr bits(Expr mask, Expr first, Builder out) {
    return out.loop(
            Const.of(0),
            Const.of(Long.SIZE),
            1,
            List.of(Const.ofLong(0)),
            (body, k, bits) -> {
              Cloner copy =
                  new Cloner().bind(loop.index(), Exprs.sub(Exprs.add(first, Long.SIZE - 1), k));
              copy.inline(early.neededBy(mask), body);
              return List.of(
                  Exprs.sub(
                      Exprs.add(bits.get(0), bits.get(0)),
                      Exprs.convert(copy.expr(mask), Prim.LONG)));
            })
        .get(0);
  }

  private static Expr bits(ByteWords words, Expr test, Expr first, Builder out) {
    return out.loop(
            Const.of(0),
            Const.of(Long.SIZE),
            ByteWords.BYTES,
            List.of(Const.ofLong(0)),
            (body, k, bits) -> {
              Expr eight = ByteWords.gathered(words.read(Exprs.add(first, k), body).expr(test));
              return List.of(
                  Exprs.or(bits.get(0), Exprs.of(Op.SHL, eight, Exprs.convert(k, Prim.LONG))));
            })
        .get(0);
  }
}
