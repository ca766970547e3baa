package dev.loopopt.ir;

import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** An operation on operands. {@link Exprs} builds these, and folds them as it does. */
public final class Apply implements Expr {
  /** One instance per expression keeps comparison cheap however much its operands share. */
  private static final Map<Apply, WeakReference<Apply>> INSTANCES = new WeakHashMap<>();

  private final Op op;
  private final Type type;
  private final List<Expr> args;
  private final int hash;
  private volatile @Nullable Set<Var> vars;

  private Apply(Op op, Type type, List<Expr> args) {
    this.op = op;
    this.type = type;
    this.args = List.copyOf(args);
    this.hash = (op.hashCode() * 31 + type.hashCode()) * 31 + this.args.hashCode();
  }

  /** Exactly this operation, with no folding. */
  public static Apply of(Op op, Type type, List<Expr> args) {
    Budget.spend(4);
    Apply wanted = new Apply(op, type, args);
    synchronized (INSTANCES) {
      WeakReference<Apply> known = INSTANCES.get(wanted);
      Apply existing = known == null ? null : known.get();
      if (existing != null) {
        return existing;
      }
      INSTANCES.put(wanted, new WeakReference<>(wanted));
      return wanted;
    }
  }

  public Op op() {
    return op;
  }

  /** Whether machine code cannot compute this, and so must be given its value. */
  public boolean needsJvm() {
    return op.form() == Op.Form.LIBRARY || (op != Op.ADDRESS && arg(0).type().isReference());
  }

  @Override
  public Type type() {
    return type;
  }

  @Override
  public List<Expr> args() {
    return args;
  }

  @Override
  public Set<Var> vars() {
    Set<Var> known = vars;
    if (known == null) {
      Set<Var> all = new LinkedHashSet<>();
      for (Expr arg : args) {
        all.addAll(arg.vars());
      }
      known = Collections.unmodifiableSet(all);
      vars = known;
    }
    return known;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Apply that
            && hash == that.hash
            && op == that.op
            && type.equals(that.type)
            && args.equals(that.args));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return op + "" + args;
  }
}
