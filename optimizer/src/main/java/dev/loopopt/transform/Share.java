package dev.loopopt.transform;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gives expressions their places, so that a back end sees trees. An operation that is used more
 * than once gets a {@link Stmt.Let} at the latest place that comes before all its uses. With
 * hoisting, one that a loop does not change gets it in front of the outermost such loop.
 *
 * <p>Always legal, since expressions are pure and total. Constants, and the positions of a {@link
 * Op#SHUFFLE}, are never pinned. Nothing is folded.
 */
public final class Share {
  /** The point in front of a statement, or in front of a body's yields. */
  private static final class Place {
    /** The place of the statement that holds this place's body. */
    final @Nullable Place owner;

    final int depth;
    final int order;
    final boolean inLoopBody;
    final List<Apply> pins = new ArrayList<>();

    /** The first place of the same body. */
    Place first = this;

    Place(@Nullable Place owner, int order, boolean inLoopBody) {
      this.owner = owner;
      this.depth = owner == null ? 0 : owner.depth + 1;
      this.order = order;
      this.inLoopBody = inLoopBody;
    }
  }

  private final List<Place> places = new ArrayList<>();
  private final Map<Var, Integer> depths = new HashMap<>();
  private final Map<Expr, Place> latest = new HashMap<>();
  private final Set<Expr> repeated = new HashSet<>();
  private final Set<Var> pinned = new HashSet<>();
  private int nextPlace;

  private Share() {}

  public static Body run(Body body, boolean hoist) {
    return run(body, hoist, unused -> false);
  }

  /**
   * Pins all but the expressions that {@code unpinned} accepts. It sees them as they are in {@code
   * body}, before any operand is replaced by its variable.
   */
  public static Body run(Body body, boolean hoist, Predicate<Expr> unpinned) {
    Share pass = new Share();
    pass.survey(body, null, false);
    List<Expr> operandsFirst = new ArrayList<>(Walk.expressions(Walk.roots(body)));
    for (int i = operandsFirst.size() - 1; i >= 0; i--) {
      if (operandsFirst.get(i) instanceof Apply apply) {
        pass.place(apply, hoist, !unpinned.test(apply));
      }
    }
    return pass.new Substitution().body(pass.withPins(body));
  }

  private void survey(Body body, @Nullable Place owner, boolean isLoopBody) {
    int start = places.size();
    for (int i = 0; i <= body.statements().size(); i++) {
      Place place = new Place(owner, places.size(), isLoopBody);
      places.add(place);
      place.first = places.get(start);
      if (i == body.statements().size()) {
        use(body.yields(), place);
        return;
      }
      Stmt statement = body.statements().get(i);
      use(statement.operands(), place);
      define(statement.results(), place.depth);
      if (statement instanceof Loop loop) {
        define(loop.variables(), place.depth + 1);
      }
      for (Body inner : statement.bodies()) {
        survey(inner, place, statement instanceof Loop);
      }
    }
  }

  private void define(List<Var> variables, int depth) {
    for (Var variable : variables) {
      depths.put(variable, depth);
    }
  }

  private void use(List<Expr> exprs, Place place) {
    for (Expr expr : exprs) {
      if (expr instanceof Apply) {
        Place other = latest.get(expr);
        latest.put(expr, other == null ? place : before(other, place));
        if (other != null) {
          repeated.add(expr);
        }
      }
    }
  }

  /** The latest place that is passed on every way to both. */
  private static Place before(Place a, Place b) {
    if (a.first == b.first) {
      return a.order <= b.order ? a : b;
    }
    Place deeper = a.depth >= b.depth ? a : b;
    return deeper.owner == null ? deeper : before(deeper.owner, deeper == a ? b : a);
  }

  /** Runs after all the users of {@code apply} have their places. */
  private void place(Apply apply, boolean hoist, boolean mayPin) {
    Place needed = latest.get(apply);
    if (needed == null) {
      return;
    }
    Place place = hoist && mayPin ? outsideLoops(apply, needed) : needed;
    List<Expr> operands = apply.is(Op.SHUFFLE) ? apply.args().subList(0, 2) : apply.args();
    use(operands, place);
    if (mayPin && (place != needed || repeated.contains(apply))) {
      place.pins.add(0, apply);
    } else if (repeated.contains(apply)) {
      repeated.addAll(operands);
    }
  }

  private Place outsideLoops(Apply apply, Place needed) {
    int depth = 0;
    for (Var variable : apply.vars()) {
      depth = Math.max(depth, depths.getOrDefault(variable, 0));
    }
    Place best = needed;
    for (Place place = needed; place.owner != null && place.depth > depth; place = place.owner) {
      best = place.inLoopBody ? place.owner : best;
    }
    return best;
  }

  private Body withPins(Body body) {
    Builder out = new Builder();
    for (Stmt statement : body.statements()) {
      addPins(out);
      List<Body> bodies = new ArrayList<>();
      for (Body inner : statement.bodies()) {
        bodies.add(withPins(inner));
      }
      out.add(Bodies.replace(statement, bodies));
    }
    addPins(out);
    return out.build(body.yields());
  }

  private void addPins(Builder out) {
    for (Apply value : places.get(nextPlace++).pins) {
      pinned.add(out.let("t", value));
    }
  }

  /** Replaces each pinned expression by its variable, from its pin onwards. */
  private final class Substitution extends Cloner {
    @Override
    public void statement(Stmt source, Builder out) {
      if (source instanceof Stmt.Let let && pinned.contains(let.result())) {
        Apply value = (Apply) let.value();
        out.add(new Stmt.Let(let.result(), rewrite(value, exprs(value.args()))));
        bind(value, let.result());
      } else {
        super.statement(source, out);
      }
    }

    @Override
    protected Expr rewrite(Apply source, List<Expr> args) {
      List<Expr> operands =
          source.is(Op.SHUFFLE) ? List.of(args.get(0), args.get(1), source.arg(2)) : args;
      return Apply.of(source.op(), source.type(), operands);
    }
  }
}
