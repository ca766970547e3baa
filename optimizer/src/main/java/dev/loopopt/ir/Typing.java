package dev.loopopt.ir;

import java.util.List;

/** The types that each operation takes and gives. */
final class Typing {
  private Typing() {}

  /** Whether a value of type {@code from} may stand for {@code to}. Classes are not compared. */
  static boolean fits(Type from, Type to) {
    if (from instanceof Type.Array source && to instanceof Type.Array target) {
      return fits(source.element(), target.element());
    }
    return from.equals(to) || (from.isReference() && to instanceof Type.Instance);
  }

  static boolean isValid(Apply apply) {
    Op op = apply.op();
    List<Expr> args = apply.args();
    if (args.isEmpty() || (op.arity() != Op.VARIADIC && args.size() != op.arity())) {
      return false;
    }
    Type type = apply.type();
    Type first = args.get(0).type();
    Type last = args.get(args.size() - 1).type();
    if (op.form() == Op.Form.REFERENCE) {
      return first.isReference() && isValidOnReference(apply, first, last);
    }
    if (op == Op.SELECT) {
      return first.equals(type.withLane(Prim.BOOL))
          && fits(args.get(1).type(), type)
          && fits(last, type);
    }
    if (first.isReference() || last.isReference() || type.isReference()) {
      return op == Op.EQ && first.isReference() && last.isReference() && type == Prim.BOOL;
    }
    return switch (op.form()) {
      case SAME -> allAre(args, type) && appliesTo(op, type.lane());
      case LIBRARY -> allAre(args, type) && type.lane() == Prim.DOUBLE;
      case COMPARE -> first.equals(last) && type.equals(first.withLane(Prim.BOOL));
      case CAST -> type.equals(first.withLane(type.lane())) && casts(op, first.lane(), type.lane());
      default -> isValidAcrossLanes(apply, first, last);
    };
  }

  private static boolean isValidOnReference(Apply apply, Type first, Type last) {
    Type type = apply.type();
    return switch (apply.op()) {
      case LENGTH, ADDRESS -> first instanceof Type.Array && type == Prim.INT;
      case ROW ->
          first instanceof Type.Array rows
              && type.isReference()
              && rows.element().equals(type)
              && last == Prim.INT;
      case AS -> type.isReference();
      default -> type == Prim.BOOL && last.isReference() && apply.arg(1) instanceof Const;
    };
  }

  private static boolean appliesTo(Op op, Prim lane) {
    return switch (op) {
      case ADD, SUB, MUL, DIV, REM, NEG, MIN, MAX, ABS -> lane != Prim.BOOL;
      case AND, OR, XOR, NOT -> !lane.isFloating();
      case SQRT, FLOOR, CEIL, RINT, FMA -> lane.isFloating();
      default -> lane.isInteger();
    };
  }

  private static boolean casts(Op op, Prim from, Prim to) {
    return switch (op) {
      case ROUND ->
          (from == Prim.FLOAT && to == Prim.INT) || (from == Prim.DOUBLE && to == Prim.LONG);
      case TRUNCATE -> from.isFloating() && to == Prim.INT;
      case SATURATE -> from.isInteger() && to.isInteger();
      default -> true;
    };
  }

  private static boolean isValidAcrossLanes(Apply apply, Type first, Type last) {
    Type type = apply.type();
    List<Expr> args = apply.args();
    boolean givesVector = type instanceof Type.Vector;
    return switch (apply.op()) {
      case REINTERPRET -> first.lanes() * first.lane().bits() == type.lanes() * type.lane().bits();
      case BROADCAST -> givesVector && first == type.lane();
      case LANES ->
          givesVector
              && args.size() == type.lanes()
              && allAre(args, type.lane())
              && apply.vars().isEmpty();
      case EXTRACT ->
          first instanceof Type.Vector
              && type == first.lane()
              && isPosition(args.get(1), 0, first.lanes());
      case SHUFFLE ->
          givesVector
              && first.equals(args.get(1).type())
              && first.lane() == type.lane()
              && args.get(2).is(Op.LANES)
              && last.lanes() == type.lanes()
              && args.get(2).args().stream().allMatch(at -> isPosition(at, -1, 2 * first.lanes()));
      case PERMUTE ->
          type.equals(last.withLane(first.lane()))
              && last.lane().isInteger()
              && last.lane().bits() == first.lane().bits();
      case COMPRESS, EXPAND ->
          givesVector && first.equals(type) && last.equals(type.withLane(Prim.BOOL));
      case FIRST_LANES -> givesVector && type.lane() == Prim.BOOL && first == Prim.INT;
      case MASK_BITS ->
          type == Prim.LONG && first instanceof Type.Vector && first.lane() == Prim.BOOL;
      case MUL_ADD_PAIRS ->
          type.lane() == Prim.INT && allAre(args, new Type.Vector(Prim.SHORT, 2 * type.lanes()));
      case SUM_ABS_DIFFS ->
          type.lane() == Prim.LONG && allAre(args, new Type.Vector(Prim.UBYTE, 8 * type.lanes()));
      default -> false;
    };
  }

  private static boolean isPosition(Expr expr, int least, int limit) {
    return expr instanceof Const at
        && at.type() == Prim.INT
        && at.bits() >= least
        && at.bits() < limit;
  }

  private static boolean allAre(List<Expr> args, Type type) {
    return args.stream().allMatch(arg -> arg.type().equals(type));
  }
}
