package dev.loopopt.transform;

import dev.loopopt.analysis.JdkCalls;
import dev.loopopt.analysis.Reference;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.FieldRef;
import dev.loopopt.ir.MethodRef;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Walk;
import dev.loopopt.options.Options;
import dev.loopopt.options.Pass;
import dev.loopopt.support.Copies;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Moves invariant checks, fields, rows and elements in front of a kernel's loop.
 *
 * <pre>
 * for (i) { check(this.a != null); this.a[i] *= c[k]; }
 * a = this.a; guard(a != null, k in c, a != c); s = c[k]; for (i) a[i] *= s;
 * </pre>
 *
 * Each is read once, behind a guard of its own, so it does not matter whether the loop would have
 * reached it. An invariant branch is replaced by the arm that was seen taken.
 */
public final class Hoist extends Cloner {
  private final Entry entry;
  private final Options options;
  private final Set<FieldRef> writtenFields = new HashSet<>();

  /** Arrays that are stored to, or the element types of those that may alias them. */
  private final Set<Object> written = new HashSet<>();

  /**
   * Arrays of arrays that also have varying rows: all their rows stay, to be compared by number.
   */
  private final Set<Expr> matrices = new HashSet<>();

  private final Aliasing aliasing;
  private boolean unreachable;
  private boolean changed;

  private Hoist(Body body, Entry entry, Aliasing aliasing, Options options) {
    this.entry = entry;
    this.aliasing = aliasing;
    this.options = options;
    for (Stmt statement : Walk.all(body, Stmt.class)) {
      if (statement instanceof Stmt.PutField put) {
        writtenFields.add(put.field());
      } else if (statement instanceof Stmt.Store store) {
        written.add(memoryOf(store.array()));
      } else if (statement instanceof Stmt.Load load && !entry.isInvariant(load.index())) {
        matrices.add(load.array());
      }
    }
  }

  /**
   * With the pass disabled, numbers in arrays stay; no kernel can do without its fields and rows.
   */
  public static Body run(Body body, Entry entry, Aliasing aliasing, Options options) {
    Hoist pass = new Hoist(body, entry, aliasing, options);
    Body result = pass.body(body);
    return pass.changed ? run(result, entry, aliasing, options) : result;
  }

  @Override
  public void statement(Stmt source, Builder out) {
    if (source instanceof Stmt.If branch && !unreachable && !options.forces(Pass.UNSWITCH)) {
      Expr condition = expr(branch.condition());
      boolean taken = entry.isInvariant(condition) && entry.observed(condition).orElse(0) != 0;
      if (entry.assumeIfSeen(taken ? condition : Exprs.not(condition), "a flag keeps its value")) {
        bind(branch.results(), inline(taken ? branch.then() : branch.otherwise(), out));
        changed = true;
        return;
      }
    }
    boolean wasUnreachable = unreachable;
    Stmt copy = copy(source);
    unreachable = wasUnreachable;
    if (unreachable) {
      out.add(copy);
    } else if (copy instanceof Stmt.Check check) {
      hoistCheck(check, out);
    } else if (isInvariant(source, copy) && entry.assume(isSafe(copy, entry), "it can be read")) {
      Expr when = copy instanceof Stmt.Load load ? load.when() : Const.TRUE;
      Stmt read =
          copy instanceof Stmt.Load load
              ? new Stmt.Load(load.result(), load.array(), load.index(), Const.TRUE, load.line())
              : copy;
      Expr value = compute(read);
      bind(source.results().get(0), Exprs.select(when, value, Const.zero(value.type())));
      changed = true;
    } else {
      out.add(copy);
    }
  }

  private Expr compute(Stmt read) {
    if (!(read instanceof Stmt.Call call && JdkCalls.copies(call.callee()))) {
      return entry.compute(read);
    }
    Type type = call.results().get(0).type();
    Expr copy = entry.compute(Helpers.call(Copies.class, "contents", call.args().get(0)));
    Expr array = entry.compute(new Stmt.Let(call.results().get(0), Exprs.apply(Op.AS, type, copy)));
    entry.assume(Exprs.notNull(array), "there is memory for a copy");
    return array;
  }

  private void hoistCheck(Stmt.Check check, Builder out) {
    List<Expr> varying = new ArrayList<>();
    for (Expr part : Exprs.conjuncts(check.condition())) {
      if (!entry.isInvariant(part)) {
        varying.add(part);
      } else if (!entry.assume(part, check.detail())) {
        // It was seen to fail, so the path was not taken; what follows may rely on the check.
        varying.add(Const.FALSE);
        unreachable = true;
      }
    }
    if (!varying.isEmpty()) {
      out.add(check.with(Exprs.all(varying)));
    }
  }

  private boolean isInvariant(Stmt source, Stmt copy) {
    if (copy instanceof Stmt.Load load) {
      if (!entry.isInvariant(load.array()) || !entry.isInvariant(load.index())) {
        return false;
      }
      boolean isRow = load.type() instanceof Type.Array row && row.leaf() instanceof Prim;
      Expr array = ((Stmt.Load) source).array();
      return isRow
          ? entry.isInvariant(array) && !matrices.contains(array)
          : !written.contains(memoryOf(load.array()))
              && (load.type().isReference() || options.allows(Pass.HOIST));
    }
    boolean reads =
        copy instanceof Stmt.GetField get
            ? !writtenFields.contains(get.field())
            : copy instanceof Stmt.Call call
                && call.callee() instanceof MethodRef method
                && JdkCalls.isInvariant(method);
    for (Expr operand : copy.operands()) {
      reads &= entry.isInvariant(operand);
    }
    return reads;
  }

  /** The condition under which a load, field read or getter may run. */
  public static Expr isSafe(Stmt read, Entry entry) {
    if (read instanceof Stmt.Load load) {
      Expr array = load.array();
      Expr hasRow = array.is(Op.ROW) ? Exprs.notNull(array) : Const.TRUE;
      return Exprs.and(hasRow, entry.inBounds(array, load.index()));
    }
    if (read instanceof Stmt.Let || read.operands().isEmpty()) {
      return Const.TRUE;
    }
    Expr object = read.operands().get(0);
    Type.Instance owner =
        read instanceof Stmt.GetField get
            ? get.field().owner()
            : ((MethodRef) ((Stmt.Call) read).callee()).owner();
    // Without live classes the lifter guesses none, so the verifier has vouched for the object.
    return owner.loaded() == null || owner.equals(object.type())
        ? Exprs.notNull(object)
        : Exprs.apply(Op.INSTANCE_OF, Prim.BOOL, object, Const.zero(owner));
  }

  private Object memoryOf(Expr array) {
    return aliasing == Aliasing.DISTINCT ? Reference.baseOf(array) : Exprs.elementType(array);
  }
}
