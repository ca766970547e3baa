package dev.loopopt.ir;

import static dev.loopopt.ir.Values.lanes;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Computes expressions as {@link Values}, each once, while the variables stay as they are. */
final class Evaluator {
  private final Map<Var, @Nullable Object> variables;
  private final Map<Expr, @Nullable Object> known = new IdentityHashMap<>(4);

  Evaluator(Map<Var, @Nullable Object> variables) {
    this.variables = variables;
  }

  @Nullable Object value(Expr expr) {
    if (expr instanceof Var variable) {
      Object value = variables.get(variable);
      if (value == null && !variables.containsKey(variable)) {
        throw new IllegalStateException(variable + " has no value");
      }
      return value;
    }
    if (expr instanceof Const constant) {
      return constant.type().isReference() ? null : filled(constant.type(), constant.bits());
    }
    if (!known.containsKey(expr)) {
      known.put(expr, compute((Apply) expr));
    }
    return known.get(expr);
  }

  long bits(Expr expr) {
    return lanes(value(expr))[0];
  }

  private @Nullable Object compute(Apply apply) {
    Op op = apply.op();
    if (op == Op.SELECT && apply.arg(0).type() == Prim.BOOL) {
      return value(apply.arg(bits(apply.arg(0)) != 0 ? 1 : 2));
    }
    if (apply.arg(0).type().isReference()) {
      return onReference(apply, value(apply.arg(0)));
    }
    List<Expr> operands = apply.args();
    long[][] args = new long[operands.size()][];
    for (int i = 0; i < args.length; i++) {
      args[i] = lanes(value(operands.get(i)));
    }
    long[] result = new long[apply.type().lanes()];
    Prim operand = operands.get(args.length - 1).type().lane();
    for (int lane = 0; lane < result.length; lane++) {
      result[lane] =
          op.isLanewise()
              ? Arithmetic.apply(op, apply.type().lane(), operand, column(args, lane))
              : apply.type().lane().wrap(acrossLanes(apply, args, lane));
    }
    return result;
  }

  private @Nullable Object onReference(Apply apply, @Nullable Object object) {
    Class<?> actual = object == null ? null : object.getClass();
    return switch (apply.op()) {
      case EQ -> Values.of(object == value(apply.arg(1)));
      case LENGTH -> new long[] {length(object)};
      // Any value will do. One that varies lets tests meet them all.
      case ADDRESS -> new long[] {(8 * length(object)) & 63};
      case ROW -> {
        long index = bits(apply.arg(1));
        yield object instanceof Object[] rows && index >= 0 && index < rows.length
            ? rows[(int) index]
            : null;
      }
      case INSTANCE_OF -> Values.of(Values.isSubtype(actual, apply.arg(1).type()));
      case HAS_CLASS -> Values.of(actual != null && Values.isExactly(actual, apply.arg(1).type()));
      case AS -> Values.isSubtype(actual, apply.type()) ? object : null;
      default -> throw new IllegalArgumentException(apply.op() + " does not apply to a reference");
    };
  }

  private static long length(@Nullable Object array) {
    return array == null ? 0 : java.lang.reflect.Array.getLength(array);
  }

  private static long acrossLanes(Apply apply, long[][] args, int lane) {
    long[] a = args[0];
    long[] b = args[Math.min(1, args.length - 1)];
    return switch (apply.op()) {
      case BROADCAST -> a[0];
      case LANES -> args[lane][0];
      case EXTRACT -> a[(int) b[0]];
      case SHUFFLE -> {
        int from = (int) args[2][lane];
        yield from < 0 ? 0 : from < a.length ? a[from] : b[from - a.length];
      }
      case PERMUTE -> a[Math.floorMod(b[lane], a.length)];
      case COMPRESS -> {
        long remaining = pack(b, 1, 0, b.length);
        for (int skipped = 0; skipped < lane; skipped++) {
          remaining &= remaining - 1;
        }
        yield remaining == 0 ? 0 : a[Long.numberOfTrailingZeros(remaining)];
      }
      case EXPAND -> b[lane] == 0 ? 0 : a[Long.bitCount(pack(b, 1, 0, lane))];
      case FIRST_LANES -> lane < a[0] ? 1 : 0;
      case MASK_BITS -> pack(a, 1, 0, a.length);
      case REINTERPRET -> {
        int width = apply.type().lane().bits();
        yield pack(a, apply.arg(0).type().lane().bits(), lane * width, width);
      }
      case MUL_ADD_PAIRS -> a[2 * lane] * b[2 * lane] + a[2 * lane + 1] * b[2 * lane + 1];
      case SUM_ABS_DIFFS -> {
        long sum = 0;
        for (int i = 8 * lane; i < 8 * lane + 8; i++) {
          sum += Math.abs(a[i] - b[i]);
        }
        yield sum;
      }
      default -> throw new IllegalArgumentException(apply.op() + " does not apply to numbers");
    };
  }

  /** {@code count} bits from position {@code first} of lanes that are {@code width} bits wide. */
  private static long pack(long[] lanes, int width, int first, int count) {
    long packed = 0;
    for (int bit = 0; bit < count; bit++) {
      int position = first + bit;
      packed |= ((lanes[position / width] >>> (position % width)) & 1) << bit;
    }
    return packed;
  }

  private static long[] column(long[][] args, int lane) {
    long[] column = new long[args.length];
    for (int i = 0; i < args.length; i++) {
      column[i] = args[i][lane];
    }
    return column;
  }

  private static long[] filled(Type type, long bits) {
    long[] lanes = new long[type.lanes()];
    Arrays.fill(lanes, bits);
    return lanes;
  }
}
