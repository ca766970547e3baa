package dev.loopopt.transform;

import dev.loopopt.analysis.Bounds;
import dev.loopopt.analysis.Scope;
import dev.loopopt.analysis.Update;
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
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Peels the first iterations of a loop that asks whether it has found anything yet, and drops the
 * question from the others once the answer is yes.
 *
 * <pre>{@code
 * for (i) if (best < 0 || a[i] > a[best]) best = i;
 * the first 16; if (0 <= best) for (i) if (a[i] > a[best]) best = i; else the others as they were
 * }</pre>
 *
 * Every value that the loop assigns must give the same answer.
 */
public final class Settle {
  private static final int PEELED = 16;

  /** A comparison of a carried variable with a constant, and what the variable is set to. */
  private record Question(Expr test, Update update) {}

  private Settle() {}

  public static boolean applies(Loop loop) {
    return Loops.isFull(loop) && !loop.carried().isEmpty() && !questions(loop).isEmpty();
  }

  public static Body run(Loop loop, Scope scope) {
    for (Question question : questions(loop)) {
      Expr afterwards =
          Cloner.substitute(question.test, question.update.carried(), question.update.value());
      for (boolean answer : new boolean[] {true, false}) {
        Expr stays = answer ? afterwards : Exprs.not(afterwards);
        if (Bounds.ensureIfSeen(stays, scope.inside(loop), "what is found is no sentinel")) {
          return versioned(loop, question, answer);
        }
      }
    }
    throw new Declined(Cause.DEPENDENCE, "no test settles", loop.line());
  }

  private static Body versioned(Loop loop, Question question, boolean answer) {
    Loop.Range range = loop.counted();
    Expr rest = Exprs.add(range.from(), PEELED);
    Builder out = new Builder();
    List<Expr> found =
        out.add(Ranges.part(loop, range.from(), Ranges.min(range.to(), rest), loop.inits()));
    Expr holds = answer ? question.test : Exprs.not(question.test);
    Cloner known = new Cloner().bind(holds, Const.TRUE).bind(Exprs.not(holds), Const.FALSE);
    Loop settled = Ranges.part(loop.with(known.body(loop.body())), rest, range.to(), found);
    Expr test = new Cloner().bind(loop.carried(), found).expr(holds);
    List<Expr> values = out.branch(test, Body.of(settled), Body.yielding(found));
    Loop otherwise = Ranges.part(loop, Exprs.select(test, range.to(), rest), range.to(), values);
    return Simplify.run(out.build(out.add(otherwise)), Aliasing.DISTINCT);
  }

  private static List<Question> questions(Loop branching) {
    Loop loop = branching.with(IfConvert.run(branching.body()));
    Set<Var> computed = Walk.defined(loop);
    computed.remove(loop.index());
    List<Question> questions = new ArrayList<>();
    for (Expr part : Walk.expressions(Walk.roots(loop.body()))) {
      if (part instanceof Apply test && test.op().form() == Op.Form.COMPARE) {
        int side = test.arg(0) instanceof Const ? 1 : 0;
        Update update =
            test.arg(1 - side) instanceof Const
                    && test.arg(side) instanceof Var variable
                    && variable.type() == Prim.INT
                    && loop.carried().contains(variable)
                ? Update.of(loop, variable)
                : null;
        if (update != null && !update.value().usesAny(computed)) {
          questions.add(new Question(test, update));
        }
      }
    }
    return questions;
  }
}
