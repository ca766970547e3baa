package dev.loopopt.ir;

import java.util.Collection;
import java.util.Set;

/** A value defined once: a parameter, a loop variable or a statement's result. */
public final class Var implements Expr {
  private final Type type;
  private final String name;

  /** The name is for people and need not be unique. */
  public Var(Type type, String name) {
    this.type = type;
    this.name = name;
  }

  /** Another variable of the same type and name. */
  public Var fresh() {
    return new Var(type, name);
  }

  public String name() {
    return name;
  }

  @Override
  public Type type() {
    return type;
  }

  @Override
  public Set<Var> vars() {
    return Set.of(this);
  }

  @Override
  public boolean usesAny(Collection<Var> variables) {
    return variables.contains(this);
  }

  @Override
  public String toString() {
    return name;
  }
}
