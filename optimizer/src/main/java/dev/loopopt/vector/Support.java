package dev.loopopt.vector;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Asks the target about every operation and access of finished code. */
final class Support {
  private final Target target;
  private final Set<Expr> checked = new HashSet<>();

  private Support(Target target) {
    this.target = target;
  }

  /** Declines, naming the first thing that the target cannot compile. */
  static void check(Body code, Target target, int line) {
    new Support(target).body(code, line);
  }

  private void body(Body body, int outerLine) {
    for (Stmt statement : body.statements()) {
      int line = statement.line() == 0 ? outerLine : statement.line();
      if (statement instanceof Stmt.Access access && !target.supports(access)) {
        String how =
            access.index().type() instanceof Type.Vector
                ? "an indexed "
                : Vectors.isFull(access.when()) ? "a " : "a masked ";
        throw missing(how + (access instanceof Stmt.Load ? "load" : "store"), access.type(), line);
      }
      expressions(statement.operands(), line);
      for (Body inner : statement.bodies()) {
        body(inner, line);
      }
    }
    expressions(body.yields(), outerLine);
  }

  private void expressions(List<Expr> values, int line) {
    for (Expr value : values) {
      // What involves no vector is the caller's own, or plain arithmetic.
      if (value instanceof Apply apply && checked.add(apply)) {
        expressions(apply.is(Op.SHUFFLE) ? apply.args().subList(0, 2) : apply.args(), line);
        boolean vector =
            apply.type() instanceof Type.Vector || apply.arg(0).type() instanceof Type.Vector;
        if (vector && !target.supports(apply)) {
          throw missing("the operation " + apply.op(), apply.arg(0).type(), line);
        }
      }
    }
  }

  private Declined missing(String what, Type type, int line) {
    String detail = what + " of " + type.lane() + " lanes, which " + target.name() + " lacks";
    return new Declined(Cause.NOT_VECTORIZABLE, detail, line);
  }
}
