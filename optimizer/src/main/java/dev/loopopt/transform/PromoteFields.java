package dev.loopopt.transform;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.FieldRef;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.List;
import java.util.function.Predicate;

/**
 * Keeps accumulators and cursors that live in fields in carried values.
 *
 * <pre>
 * for (i) this.sum += a[i];
 * s = before = this.sum; for (i) s += a[i]; if (s differs from before) this.sum = s;
 * </pre>
 *
 * The object must be invariant, and a guard tells it from others whose same field the loop touches.
 */
public final class PromoteFields {
  private PromoteFields() {}

  /** The first statement of the result is the kernel's loop. */
  public static Body run(Loop loop, Entry entry) {
    for (Stmt.PutField put : Walk.all(loop, Stmt.PutField.class)) {
      if (!put.field().type().isReference() && isAlone(put, loop, entry)) {
        return promote(put, loop, entry);
      }
    }
    return Body.of(loop);
  }

  private static Body promote(Stmt.PutField put, Loop loop, Entry entry) {
    FieldRef field = put.field();
    Var read = new Var(field.type(), field.name());
    Expr before = entry.compute(new Stmt.GetField(read, field, put.object(), put.line()));
    Predicate<Stmt> touches = s -> touches(s, field) && objectOf(s).equals(objectOf(put));
    Builder promoted = new Builder();
    Registers.promote(loop, touches, before, promoted);

    Builder out = new Builder();
    List<Expr> results = out.addAll(run((Loop) promoted.build().statements().get(0), entry));
    Expr after = results.get(loop.results().size());
    Body store = Body.of(new Stmt.PutField(field, put.object(), after, put.line()));
    out.branch(Registers.differ(before, after), store, Body.yielding(List.of()));
    return out.build(results.subList(0, loop.results().size()));
  }

  private static boolean isAlone(Stmt.PutField put, Loop loop, Entry entry) {
    Expr object = objectOf(put);
    Expr alone = put.field().isStatic() ? Const.TRUE : Exprs.notNull(object);
    for (Stmt other : Walk.all(loop, Stmt.class)) {
      if (touches(other, put.field()) && !objectOf(other).equals(object)) {
        alone = Exprs.and(alone, Exprs.ne(object, objectOf(other)));
      }
    }
    return entry.assume(alone, "one object holds " + put.field().name());
  }

  private static boolean touches(Stmt statement, FieldRef field) {
    return statement instanceof Stmt.GetField get
        ? get.field().equals(field)
        : statement instanceof Stmt.PutField put && put.field().equals(field);
  }

  /** The object of a field access, or one constant for all static fields. */
  private static Expr objectOf(Stmt access) {
    Expr object =
        access instanceof Stmt.GetField get ? get.object() : ((Stmt.PutField) access).object();
    return object == null ? Const.TRUE : object;
  }
}
