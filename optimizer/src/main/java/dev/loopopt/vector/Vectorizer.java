package dev.loopopt.vector;

import dev.loopopt.analysis.Facts;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.remark.Declined;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs consecutive iterations of a counted loop in the lanes of vectors.
 *
 * <p>The loop has step one and no {@code Check}. The caller has proved that running {@code lanes *
 * unroll} iterations in lockstep, statement by statement, respects the dependences through memory.
 * Accesses whose indices are linear in the loop's are in bounds wherever their conditions hold,
 * whatever the {@code Break}s do; the others follow a {@code Break} that guards them.
 */
public final class Vectorizer {
  /**
   * How to vectorize.
   *
   * @param unroll the vectors per iteration: 1, 2 or 4
   * @param facts the values that were seen, which keep the vector code from assuming what is false
   */
  public record Request(Target target, int unroll, boolean relaxedFp, @Nullable Facts facts) {
    public Request(Target target, int unroll, boolean relaxedFp) {
      this(target, unroll, relaxedFp, null);
    }

    /** Whether an invariant condition was seen not to hold. */
    boolean refutes(Expr condition) {
      return facts != null
          && facts.isInvariant(condition)
          && facts.observed(condition).orElse(1) == 0;
    }
  }

  /** A finished stage. */
  private record Piece(Body code, Stage stage, Strategy strategy) {}

  private final Loop original;
  private final Source source;
  private final Request request;

  private Vectorizer(Loop loop, Request request, Set<Expr> padded) {
    this.original = loop;
    this.source = Source.of(loop, request, padded);
    this.request = request;
  }

  /**
   * Turns reloads of a kept element, {@code a[best]}, into carried values. The last statement is
   * the loop.
   */
  public static Body prepare(Loop loop) {
    return KeptElements.carry(loop);
  }

  /**
   * The lanes per vector that {@link #vectorize} uses.
   *
   * @throws Declined if it would decline
   */
  public static int lanes(Loop loop, Request request) {
    return lanes(loop, request, Set.of());
  }

  static int lanes(Loop loop, Request request, Set<Expr> padded) {
    return new Vectorizer(new NarrowCarried(loop).rest(), request, padded).first().stage.lanes();
  }

  /**
   * Code with exactly the loop's meaning that yields its results: a loop over unrolled vectors, one
   * over single vectors, a masked vector, and the scalar loop, each where it is needed.
   *
   * @throws Declined naming what cannot run in lanes
   */
  public static Body vectorize(Loop loop, Request request) {
    return vectorize(loop, request, Set.of());
  }

  static Body vectorize(Loop loop, Request request, Set<Expr> padded) {
    NarrowCarried narrowed = new NarrowCarried(loop);
    return narrowed.around(new Vectorizer(narrowed.rest(), request, padded).stages());
  }

  private Body stages() {
    Piece piece = first();
    Strategy strategy = piece.strategy;
    int bits = piece.stage.bits();
    Builder out = new Builder();
    Stage.Progress progress = run(piece, out);
    if (piece.stage.unroll() > 1) {
      progress =
          run(build(strategy, new Stage.Shape(request.target, bits, 1, false), progress), out);
    }
    Piece tail = tail(strategy, bits, progress);
    if (tail != null) {
      progress = run(tail, out);
      if (!piece.stage.canStopEarly() && !tail.stage.canStopEarly()) {
        return out.build(progress.carried());
      }
    }
    Loop rest =
        original.with(original.counted().between(progress.index(), original.counted().to()));
    return out.build(out.add(new Cloner().copy(rest.startingAt(progress.carried()))));
  }

  private @Nullable Piece tail(Strategy strategy, int bits, Stage.Progress progress) {
    try {
      return build(strategy, new Stage.Shape(request.target, bits, 1, true), progress);
    } catch (Declined needsWholeVectors) {
      return null;
    }
  }

  private Piece first() {
    try {
      return widest(new Lockstep(source, request.relaxedFp));
    } catch (Declined declined) {
      Filter filter = source.checksums().isEmpty() ? Filter.of(source.loop()) : null;
      if (filter == null) {
        throw declined;
      }
      return widest(filter);
    }
  }

  /** The first stage, with the most lanes that work. */
  private Piece widest(Strategy strategy) {
    Stage.Progress start = new Stage.Progress(original.counted().from(), original.inits());
    for (int bits = strategy.leastBits(); ; bits *= 2) {
      int unroll = strategy.unroll(request.unroll, request.target.vectorBytes() * 8 / bits);
      try {
        return build(strategy, new Stage.Shape(request.target, bits, unroll, false), start);
      } catch (Declined declined) {
        if (bits == Long.SIZE) {
          throw declined;
        }
      }
    }
  }

  private Piece build(Strategy strategy, Stage.Shape shape, Stage.Progress start) {
    Stage stage = new Stage(source, strategy.divergence(), shape, start);
    Body code = ByteShuffles.apply(stage.build(strategy.iteration(stage)), request.target);
    if (request.relaxedFp) {
      code = Relaxation.apply(code, request.target);
    }
    for (Expr assumed : Exprs.conjuncts(stage.precondition())) {
      if (request.refutes(assumed)) {
        throw stage.declined("a table or a start value outside what vectors can hold");
      }
    }
    Support.check(code, request.target, original.line());
    return new Piece(code, stage, strategy);
  }

  private static Stage.Progress run(Piece piece, Builder out) {
    List<Expr> yields = out.addAll(piece.code);
    int last = yields.size() - 1;
    return new Stage.Progress(yields.get(last), yields.subList(0, last));
  }
}
