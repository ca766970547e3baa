package dev.loopopt.vector;

import dev.loopopt.analysis.Reductions;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.options.Options;
import dev.loopopt.options.Pass;
import dev.loopopt.transform.Division;
import dev.loopopt.transform.Entry;
import dev.loopopt.transform.IfConvert;
import dev.loopopt.transform.ModularHash;
import dev.loopopt.transform.Regroup;
import dev.loopopt.transform.SplitAccumulators;
import dev.loopopt.transform.Unmask;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Faster forms, in plain bytecode, of an innermost loop that HotSpot would run as it stands. */
public final class ScalarForms {
  /** Code that yields the loop's results, and the pass that made it. */
  public record Form(Body code, Pass pass) {}

  /** No form repays its set-up in a shorter loop. */
  private static final int MIN_TRIPS = 32;

  private final Entry entry;
  private final Options options;
  private final boolean watched;
  private final boolean isWholeKernel;

  /**
   * Where kernels are {@code watched}, one that loses is retired, so bolder forms may be tried.
   *
   * @param isWholeKernel whether the kernel has just one loop, whose exits all hand back
   */
  public ScalarForms(Entry entry, Options options, boolean watched, boolean isWholeKernel) {
    this.isWholeKernel = isWholeKernel;
    this.entry = entry;
    this.options = options;
    this.watched = watched;
  }

  /** Null if the loop, expected to run this many iterations, has none. */
  public @Nullable Form of(Loop loop, Scope scope, double trips) {
    if (!loop.isCounted()
        || loop.counted().step() != 1
        || trips < MIN_TRIPS
        || !IfConvert.canPredicate(withoutBreaks(loop))) {
      return null;
    }
    Loop flat = loop.with(IfConvert.run(loop.body()));
    if (choosesReferences(flat)) {
      return null;
    }
    for (Pass pass :
        List.of(
            Pass.INTRINSICS,
            Pass.BRANCH_FREE,
            Pass.SPLIT_ACCUMULATORS,
            Pass.DIVIDE_BY_MULTIPLYING)) {
      Body code =
          !options.allows(pass)
              ? null
              : switch (pass) {
                case INTRINSICS -> inBulk(flat);
                case BRANCH_FREE -> withoutBranches(loop, scope, trips);
                case SPLIT_ACCUMULATORS -> regrouped(flat);
                default -> dividesByInvariant(loop) ? Body.of(Division.apply(loop)) : null;
              };
      if (code != null) {
        return new Form(code, pass);
      }
    }
    return null;
  }

  private static boolean choosesReferences(Loop flat) {
    return Walk.expressions(Walk.roots(flat.body())).stream()
        .anyMatch(value -> value.is(Op.SELECT) && value.type().isReference());
  }

  private static Body withoutBreaks(Loop loop) {
    return new Body(
        loop.body().statements().stream()
            .filter(statement -> !(statement instanceof Stmt.Break))
            .toList(),
        List.of());
  }

  /** Nothing tells beforehand whether a search ends at once, and then it loses. */
  private @Nullable Body inBulk(Loop flat) {
    BulkForms forms = new BulkForms(flat, entry);
    if (flat.hasBreak() && !watched) {
      return null;
    }
    Body code = flat.hasBreak() ? forms.mismatch() : forms.copy();
    return code != null ? code : flat.hasBreak() ? forms.search() : forms.count();
  }

  private @Nullable Body withoutBranches(Loop loop, Scope scope, double trips) {
    boolean always = options.forces(Pass.BRANCH_FREE) || options.compileAlways();
    boolean chooses =
        Walk.has(loop.body(), Stmt.If.class)
            || Walk.expressions(Walk.roots(loop.body())).stream()
                .anyMatch(value -> value.is(Op.SELECT))
            || Walk.all(loop, Stmt.Access.class).stream()
                .anyMatch(access -> !Vectors.isFull(access.when()));
    if (!chooses) {
      return clamps(loop) ? Body.of(loop) : null;
    }
    if (watched && !always && trips < Unpredictable.MIN_TRIPS) {
      return null;
    }
    // A guard that fails costs a lone loop only the kernel that it would otherwise not have.
    Body unmasked = Unmask.run(Body.of(loop), scope, entry, isWholeKernel && !watched);
    if (unmasked.statements().size() != 1
        || !(unmasked.statements().get(0) instanceof Loop flat)
        || !unmasked.yields().equals(flat.results())) {
      return null;
    }
    return new Unpredictable(loop, flat, scope, always, isWholeKernel).rewrite(watched || always);
  }

  /**
   * Branches that clamp an integer are a minimum and a maximum by now, which HotSpot computes
   * without branching. The loop itself is then the faster form.
   */
  private boolean clamps(Loop loop) {
    EarlyLoads early = new EarlyLoads(loop);
    for (Expr value : watched ? Walk.expressions(Walk.roots(loop.body())) : Set.<Expr>of()) {
      boolean twoSided =
          (value.is(Op.MIN) && value.arg(0).is(Op.MAX))
              || (value.is(Op.MAX) && value.arg(0).is(Op.MIN));
      if (twoSided && value.type() == Prim.INT && early.decide(value)) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Body regrouped(Loop flat) {
    for (Var carried : flat.carried()) {
      boolean waits =
          carried.type() instanceof Prim type
              && type.isFloating()
              && Reductions.of(flat, carried, false).isEmpty();
      if (waits && options.relaxedFloatingPoint()) {
        return SplitAccumulators.apply(flat, true);
      }
    }
    Body regrouped = Regroup.apply(flat);
    return regrouped != null ? regrouped : ModularHash.apply(flat);
  }

  /** HotSpot multiplies in place of dividing only by a constant. */
  private static boolean dividesByInvariant(Loop loop) {
    Set<Var> changing = Walk.defined(loop);
    for (Expr value : Walk.expressions(Walk.roots(loop.body()))) {
      if (Division.isDivision(value)
          && value.type() == Prim.INT
          && value.usesAny(changing)
          && !(value.arg(1) instanceof Const)
          && !value.arg(1).usesAny(changing)) {
        return true;
      }
    }
    return false;
  }
}
