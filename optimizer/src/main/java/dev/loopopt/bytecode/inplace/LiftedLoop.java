package dev.loopopt.bytecode.inplace;

import dev.loopopt.bytecode.flow.Block;
import dev.loopopt.bytecode.lift.EntryValues;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A loop with calls as IR. Like a kernel, it stops ahead of an iteration that is sure to leave, and
 * hands the counters back to the original loop. Other exits stay inside the {@link Iteration}.
 *
 * <pre>
 * for (; i < a.length; i++) f(i, x * y, flag ? 1 : 2);
 * check a != null; loop { break if i >= a.length; if (flag) then(i, x * y) else other(i, x * y) }
 * </pre>
 */
final class LiftedLoop {
  /** Each doubles the number of iterations to copy. */
  private static final int MAX_NESTED_BRANCHES = 2;

  final LoopCode code;
  final Terms terms;

  /** The terms that iterations receive as arguments instead of computing them. */
  final List<Term> hoisted = new ArrayList<>();

  /** Takes the counters, then the invariants, and yields the counters. */
  final Routine routine;

  /**
   * Lifts the loop.
   *
   * @param hoist whether invariant terms become arguments
   * @param unswitch whether invariant tests become branches of the IR
   */
  LiftedLoop(LoopCode code, boolean hoist, boolean unswitch) {
    this.code = code;
    this.terms = Terms.of(code);
    int line = code.loop.line();
    List<Var> carried = List.copyOf(terms.counters.values());
    Builder body = new Builder();
    Map<Block, Block> decided = exits(body, carried);
    if (hoist) {
      for (Term term : terms.hoistable) {
        if (!isPartOfTest(term, decided)) {
          hoisted.add(term);
        }
      }
    }
    body.addAll(iterations(decided, unswitch ? MAX_NESTED_BRANCHES : 0));

    Builder out = new Builder();
    for (Expr array : terms.arrays) {
      out.add(new Stmt.Check(Exprs.notNull(array), Stmt.Check.Reason.THROW, "no null array", line));
    }
    List<Var> params = Builder.varsLike(carried);
    List<Expr> inits = List.copyOf(params);
    Body iteration = body.build(terms.next());
    Loop loop = new Loop(Builder.varsLike(carried), null, carried, inits, iteration, line);
    List<Expr> results = out.add(loop);
    params.addAll(terms.invariants.values());
    Routine general =
        new Routine(code.flow.method().name, Routine.Backend.BYTECODE, params, out.build(results));
    routine = EntryValues.substitute(general, terms.slots(), code.flow, code.loop);
  }

  /** Adds a break for each exit that terms decide, and returns the ways to stay. */
  private Map<Block, Block> exits(Builder body, List<Var> carried) {
    Map<Block, Block> decided = new HashMap<>();
    for (Map.Entry<Block, Term> test : terms.conditions.entrySet()) {
      Block block = test.getKey();
      boolean jumpStays = code.loop.contains(block.successors().get(1));
      if (jumpStays != code.loop.contains(block.successors().get(0)) && code.runsEveryTime(block)) {
        Expr jumps = test.getValue().value();
        Expr leaves = jumpStays ? Exprs.not(jumps) : jumps;
        body.add(new Stmt.Break(leaves, List.copyOf(carried), block.lastLine()));
        decided.put(block, block.successors().get(jumpStays ? 1 : 0));
      }
    }
    return decided;
  }

  private boolean isPartOfTest(Term term, Map<Block, Block> decided) {
    for (Map.Entry<Block, Term> test : terms.conditions.entrySet()) {
      if (decided.containsKey(test.getKey())
          && test.getValue().instructions().contains(term.last())) {
        return true;
      }
    }
    return false;
  }

  private Body iterations(Map<Block, Block> decided, int branches) {
    Builder out = new Builder();
    for (Block block : branches == 0 ? List.<Block>of() : code.reachable(decided)) {
      Term test = terms.conditions.get(block);
      if (test != null && !decided.containsKey(block) && terms.isInvariant(test)) {
        Map<Block, Block> taken = assuming(test.value(), decided);
        Map<Block, Block> skipped = assuming(Exprs.not(test.value()), decided);
        if (!code.revealsSource(taken) && !code.revealsSource(skipped)) {
          return out.build(
              out.branch(
                  test.value(),
                  iterations(taken, branches - 1),
                  iterations(skipped, branches - 1)));
        }
      }
    }
    List<Expr> args = new ArrayList<>(terms.counters.values());
    for (Term term : hoisted) {
      args.add(term.value());
    }
    out.add(new Stmt.Call(List.of(), new Iteration(decided), args, code.loop.line()));
    return out.build();
  }

  private Map<Block, Block> assuming(Expr condition, Map<Block, Block> decided) {
    Map<Block, Block> more = new HashMap<>(decided);
    for (Map.Entry<Block, Term> test : terms.conditions.entrySet()) {
      Expr jumps = test.getValue().value();
      if (jumps.equals(condition) || Exprs.not(jumps).equals(condition)) {
        Block block = test.getKey();
        more.putIfAbsent(block, block.successors().get(jumps.equals(condition) ? 1 : 0));
      }
    }
    return more;
  }
}
