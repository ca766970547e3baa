package dev.loopopt.ir;

import java.util.ArrayList;
import java.util.List;

/** Builds expressions, already simplified by {@link Algebra}. */
public final class Exprs {
  private Exprs() {}

  public static Expr apply(Op op, Type type, List<Expr> args) {
    return Algebra.simplify(op, type, args);
  }

  public static Expr apply(Op op, Type type, Expr... args) {
    return apply(op, type, List.of(args));
  }

  /** An operation whose result type follows from its operands: no cast or special form. */
  public static Expr of(Op op, Expr... args) {
    List<Expr> operands = List.of(args);
    return apply(op, impliedType(op, operands), operands);
  }

  /** The result type of an operation where its operands decide it, else the last operand's. */
  public static Type impliedType(Op op, List<Expr> args) {
    Type last = args.get(args.size() - 1).type();
    return switch (op) {
      case EQ, LT, LE -> last.withLane(Prim.BOOL);
      case LENGTH, ADDRESS -> Prim.INT;
      case INSTANCE_OF, HAS_CLASS -> Prim.BOOL;
      case MASK_BITS -> Prim.LONG;
      case ROW -> args.get(0).type() instanceof Type.Array rows ? rows.element() : last;
      case COMPRESS, EXPAND -> args.get(0).type();
      case EXTRACT -> args.get(0).type() instanceof Type.Vector vector ? vector.lane() : last;
      default -> last;
    };
  }

  public static Expr add(Expr a, Expr b) {
    return of(Op.ADD, a, b);
  }

  public static Expr add(Expr a, long b) {
    return add(a, new Const(a.type(), b));
  }

  public static Expr sub(Expr a, Expr b) {
    return of(Op.SUB, a, b);
  }

  public static Expr mul(Expr a, Expr b) {
    return of(Op.MUL, a, b);
  }

  public static Expr mul(Expr a, long b) {
    return mul(a, new Const(a.type(), b));
  }

  public static Expr min(Expr a, Expr b) {
    return of(Op.MIN, a, b);
  }

  public static Expr max(Expr a, Expr b) {
    return of(Op.MAX, a, b);
  }

  public static Expr and(Expr a, Expr b) {
    return of(Op.AND, a, b);
  }

  public static Expr or(Expr a, Expr b) {
    return of(Op.OR, a, b);
  }

  public static Expr not(Expr a) {
    return of(Op.NOT, a);
  }

  public static Expr eq(Expr a, Expr b) {
    return of(Op.EQ, a, b);
  }

  public static Expr ne(Expr a, Expr b) {
    return not(eq(a, b));
  }

  public static Expr lt(Expr a, Expr b) {
    return of(Op.LT, a, b);
  }

  public static Expr le(Expr a, Expr b) {
    return of(Op.LE, a, b);
  }

  /** Whether an integer lies in a range, both ends included. */
  public static Expr between(Expr value, long least, long greatest) {
    Type type = value.type();
    return and(le(new Const(type, least), value), le(value, new Const(type, greatest)));
  }

  public static Expr select(Expr condition, Expr a, Expr b) {
    return of(Op.SELECT, condition, a, b);
  }

  public static Expr convert(Expr value, Prim to) {
    return apply(Op.CONVERT, value.type().withLane(to), value);
  }

  public static Expr notNull(Expr reference) {
    return ne(reference, Const.zero(reference.type()));
  }

  public static Expr length(Expr array) {
    return apply(Op.LENGTH, Prim.INT, array);
  }

  public static Expr row(Expr rows, Expr index) {
    return apply(Op.ROW, elementType(rows), rows, index);
  }

  public static Type elementType(Expr array) {
    return ((Type.Array) array.type()).element();
  }

  /** Whether {@code array[index]} can be accessed: false for a null array too. */
  public static Expr inBounds(Expr array, Expr index) {
    return and(le(Const.of(0), index), lt(index, length(array)));
  }

  /** The conjunction of scalar conditions. */
  public static Expr all(Iterable<Expr> conditions) {
    Expr result = Const.TRUE;
    for (Expr condition : conditions) {
      result = and(result, condition);
    }
    return result;
  }

  /** Conditions that all hold exactly when {@code condition} does. */
  public static List<Expr> conjuncts(Expr condition) {
    List<Expr> found = new ArrayList<>();
    addConjuncts(condition, found);
    return found;
  }

  private static void addConjuncts(Expr condition, List<Expr> found) {
    if (condition.is(Op.AND)) {
      addConjuncts(condition.arg(0), found);
      addConjuncts(condition.arg(1), found);
    } else if (condition.is(Op.NOT) && condition.arg(0).is(Op.OR)) {
      addConjuncts(not(condition.arg(0).arg(0)), found);
      addConjuncts(not(condition.arg(0).arg(1)), found);
    } else if (!condition.equals(Const.TRUE) && !found.contains(condition)) {
      found.add(condition);
    }
  }
}
