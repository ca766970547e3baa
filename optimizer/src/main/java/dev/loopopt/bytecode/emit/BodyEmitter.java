package dev.loopopt.bytecode.emit;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.transform.Share;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.commons.InstructionAdapter;

/**
 * Emits control flow and array accesses in the shapes that javac gives them. The operand stack is
 * empty between statements, so HotSpot can enter any loop by on-stack replacement.
 */
abstract class BodyEmitter {
  final InstructionAdapter code;
  final Locals locals;
  final ExprEmitter values;

  /** Where a {@link Stmt.Break} goes, and the variables that it sets. */
  private record Exit(Label label, List<Var> results) {}

  BodyEmitter(InstructionAdapter code, Locals locals, Linkage linkage) {
    this.code = code;
    this.locals = locals;
    this.values = new ExprEmitter(code, locals, linkage);
  }

  /**
   * Pins what is repeated or, with {@code hoist}, invariant. Comparisons stay with their jumps and
   * {@code i + c} with its access, where HotSpot looks for them.
   */
  static Body share(Body body, boolean hoist) {
    return Share.run(body, hoist, BodyEmitter::isFree);
  }

  private static boolean isFree(Expr expr) {
    boolean isOffset = expr.is(Op.ADD) && expr.type() == Prim.INT && expr.arg(1) instanceof Const;
    boolean isNegation = expr.is(Op.NOT) && expr.type() == Prim.BOOL;
    return isOffset || isNegation || expr.is(Op.EQ) || expr.is(Op.LT) || expr.is(Op.LE);
  }

  /** Emits a statement that reaches outside the routine, and defines its results. */
  abstract void external(Stmt statement);

  /** Emits the statements of a body that is no loop's. Their results stay in scope. */
  final void statements(Body body) {
    statements(body.statements(), new Exit(new Label(), List.of()));
  }

  private void statements(List<Stmt> statements, Exit exit) {
    int next = 0;
    while (next < statements.size()) {
      Stmt statement = statements.get(next++);
      if (statement instanceof Stmt.Access first) {
        List<Stmt.Access> group = new ArrayList<>(List.of(first));
        while (next < statements.size()
            && statements.get(next) instanceof Stmt.Access neighbour
            && neighbour.when().equals(first.when())) {
          group.add(neighbour);
          next++;
        }
        accesses(group, first.when());
      } else if (statement instanceof Stmt.Let let) {
        values.push(let.value());
        locals.define(let.result());
      } else if (statement instanceof Stmt.If branch) {
        branch(branch);
      } else if (statement instanceof Loop loop) {
        loop(loop);
      } else if (statement instanceof Stmt.Break leave) {
        leave(leave, exit);
      } else {
        external(statement);
      }
    }
  }

  private void accesses(List<Stmt.Access> group, Expr when) {
    boolean always = when.equals(Const.TRUE);
    for (Stmt.Access access : group) {
      if (access instanceof Stmt.Load load) {
        locals.declare(load.result());
        if (!always) {
          values.push(Const.zero(load.type()));
          locals.store(load.result());
        }
      }
    }
    Label skip = new Label();
    if (!always) {
      values.jump(when, false, skip);
    }
    for (Stmt.Access access : group) {
      if (access instanceof Stmt.Load load) {
        values.element(load.array(), load.index());
        Conversions.fromJava(code, load.type());
        locals.store(load.result());
      } else {
        values.pushArguments(access.operands().subList(0, 3));
        code.astore(Erasure.asm(Exprs.elementType(access.array())));
      }
    }
    code.mark(skip);
  }

  private void branch(Stmt.If branch) {
    for (Var result : branch.results()) {
      locals.declare(result);
    }
    Label otherwise = new Label();
    Label end = new Label();
    values.jump(branch.condition(), false, otherwise);
    arm(branch.then(), branch.results());
    if (!branch.results().isEmpty() || !branch.otherwise().statements().isEmpty()) {
      code.goTo(end);
    }
    code.mark(otherwise);
    arm(branch.otherwise(), branch.results());
    code.mark(end);
  }

  private void arm(Body body, List<Var> results) {
    int scope = locals.enter();
    statements(body);
    assign(results, body.yields());
    locals.leave(scope);
  }

  private void loop(Loop loop) {
    for (int i = 0; i < loop.carried().size(); i++) {
      values.push(loop.inits().get(i));
      locals.define(loop.carried().get(i));
      locals.place(loop.results().get(i), locals.slot(loop.carried().get(i)));
    }
    int scope = locals.enter();
    Exit exit = new Exit(new Label(), loop.carried());
    Label header = new Label();
    Loop.Range range = loop.range();
    if (range == null) {
      code.mark(header);
      iteration(loop, exit);
    } else {
      // HotSpot drops the safepoint poll of a counted int loop, and machine code has none.
      Var counter = callsNative(loop.body()) ? new Var(Prim.LONG, "i") : range.index();
      Prim type = counter.type().lane();
      Expr to = values.pin(Exprs.convert(range.to(), type));
      values.push(Exprs.convert(range.from(), type));
      locals.define(counter);
      code.mark(header);
      values.jump(Exprs.lt(counter, to), false, exit.label());
      if (type == Prim.LONG) {
        values.push(Exprs.convert(counter, Prim.INT));
        locals.define(range.index());
      }
      iteration(loop, exit);
      assign(List.of(counter), List.of(Exprs.add(counter, range.step())));
    }
    code.goTo(header);
    code.mark(exit.label());
    locals.leave(scope);
  }

  private void iteration(Loop loop, Exit exit) {
    statements(loop.body().statements(), exit);
    assign(loop.carried(), loop.body().yields());
  }

  private void leave(Stmt.Break leave, Exit exit) {
    if (leave.values().equals(exit.results())) {
      values.jump(leave.condition(), true, exit.label());
      return;
    }
    Label stay = new Label();
    values.jump(leave.condition(), false, stay);
    assign(exit.results(), leave.values());
    code.goTo(exit.label());
    code.mark(stay);
  }

  /** Sets all the variables at once: each value may read any of them. */
  private void assign(List<Var> targets, List<Expr> sources) {
    List<Var> stacked = new ArrayList<>();
    List<Expr> increments = new ArrayList<>();
    for (int i = 0; i < targets.size(); i++) {
      Expr source = sources.get(i);
      if (isIncrement(source, targets.get(i))) {
        increments.add(source);
      } else if (!source.equals(targets.get(i))) {
        values.push(source);
        stacked.add(targets.get(i));
      }
    }
    for (int i = stacked.size() - 1; i >= 0; i--) {
      locals.store(stacked.get(i));
    }
    for (Expr sum : increments) {
      code.iinc(locals.slot((Var) sum.arg(0)), (int) ((Const) sum.arg(1)).bits());
    }
  }

  private static boolean isIncrement(Expr value, Var variable) {
    return value.type() == Prim.INT
        && value.is(Op.ADD)
        && value.arg(0).equals(variable)
        && value.arg(1) instanceof Const step
        && step.bits() == (short) step.bits();
  }

  private static boolean callsNative(Body body) {
    for (Stmt.Call call : Walk.all(body, Stmt.Call.class)) {
      if (call.callee() instanceof Routine routine
          && (routine.backend() == Routine.Backend.NATIVE || callsNative(routine.body()))) {
        return true;
      }
    }
    return false;
  }
}
