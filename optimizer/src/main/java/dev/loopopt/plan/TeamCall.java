package dev.loopopt.plan;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.support.Team;
import dev.loopopt.transform.Helpers;
import dev.loopopt.transform.Parts;
import dev.loopopt.transform.Ranges;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Builds the code that runs a loop's {@link Parts} on several threads. Each member draws parts
 * until none is left, so a slow or absent one delays nobody. Partial results are merged in the
 * order of the parts, whoever computed them.
 */
final class TeamCall {
  private final Parts parts;
  private final Stmt.Call part;
  private final Prelude prelude;

  /** {@code code} is the finished form of the parts' loop. */
  TeamCall(Parts parts, Body code, Prelude prelude) {
    this.parts = parts;
    this.part = Outline.of(code, "part", Routine.Backend.BYTECODE);
    this.prelude = prelude;
  }

  /**
   * How a loop is cut up.
   *
   * @param members the threads to use, at most {@code maxMembers}; under two, it is one part
   * @param backwards whether to start with the last part
   */
  record Cut(Expr members, int maxMembers, int partsPerMember, boolean backwards) {}

  /** Yields the loop's results. */
  Body build(Cut cut) {
    Loop.Range whole = parts.whole();
    Builder alone = new Builder();
    List<Expr> results = parts.merge(parts.inits(), run(whole.from(), whole.to(), alone));
    Builder entered = new Builder();
    Expr shares =
        Exprs.and(Exprs.lt(Const.of(1), cut.members), Exprs.lt(Const.of(1), Ranges.trips(whole)));
    List<Expr> either = entered.branch(shares, together(cut), alone.build(results));
    Builder out = new Builder();
    Expr runs = Exprs.lt(whole.from(), whole.to());
    return out.build(out.branch(runs, entered.build(either), Body.yielding(parts.inits())));
  }

  private Body together(Cut cut) {
    Builder out = new Builder();
    Expr trips = Ranges.trips(parts.whole());
    Expr wanted = Exprs.mul(cut.members, cut.partsPerMember);
    Expr size = out.add(Helpers.call(Team.class, "partSize", trips, wanted, cut.members)).get(0);
    Expr count = out.let("parts", Exprs.add(Exprs.of(Op.DIV, Exprs.add(trips, -1), size), 1));
    Expr tickets = out.add(Helpers.call(Team.class, "tickets")).get(0);
    int results = parts.inits().size();
    Expr slots =
        results == 0
            ? Const.zero(new Type.Array(Prim.LONG))
            : prelude.scratch(
                Prim.LONG, Polynomial.of((long) results * cut.maxMembers * cut.partsPerMember));

    Builder each = new Builder();
    Expr ticket = each.add(Helpers.call(Team.class, "draw", tickets)).get(0);
    each.add(new Stmt.Break(Exprs.le(count, ticket), List.of(), 0));
    Expr number = cut.backwards ? Exprs.sub(Exprs.add(count, -1), ticket) : ticket;
    Expr first = Exprs.add(parts.whole().from(), Exprs.mul(number, size));
    Expr end = Exprs.add(first, Exprs.min(size, Exprs.sub(parts.whole().to(), first)));
    List<Expr> partial = run(first, end, each);
    for (int i = 0; i < results; i++) {
      Slots.put(slots, slot(number, i), partial.get(i), each);
    }
    out.add(team(new Loop(List.of(), null, List.of(), List.of(), each.build(), 0), cut.members));
    return out.build(results == 0 ? List.of() : merged(slots, count, out));
  }

  /** A call in which each member runs the loop, and each helper has scratch arrays of its own. */
  private Stmt team(Loop drawing, Expr members) {
    ScratchArrays scratch = prelude.scratchArrays();
    Set<Var> written = scratch.written(Walk.used(Body.of(part)));
    Builder helper = new Builder();
    scratch.acquire(written, helper);
    helper.add(drawing);
    scratch.release(written, helper);
    // A helper that finds no memory draws no part.
    Body guarded = new Cloner().body(HandBack.guarded(helper.build().statements(), List.of()));
    Var member = new Var(Prim.INT, "member");
    Builder code = new Builder();
    code.branch(
        written.isEmpty() ? Const.TRUE : Exprs.eq(member, Const.of(0)),
        Body.of(drawing),
        new Body(guarded.statements(), List.of()));
    return Outline.team(code.build(), member, members);
  }

  private List<Expr> merged(Expr slots, Expr count, Builder out) {
    return out.loop(
        Const.of(0),
        count,
        1,
        parts.inits(),
        (body, number, before) -> {
          List<Expr> partial = new ArrayList<>();
          for (Expr result : before) {
            partial.add(Slots.get(slots, slot(number, partial.size()), result.type(), body));
          }
          return parts.merge(before, partial);
        });
  }

  private Expr slot(Expr number, int result) {
    return Exprs.add(Exprs.mul(number, parts.inits().size()), result);
  }

  private List<Expr> run(Expr first, Expr end, Builder out) {
    return new Cloner()
        .bind(parts.first(), first)
        .bind(parts.end(), end)
        .inline(Body.of(part), out);
  }
}
