package dev.loopopt.ir;

/** Java's arithmetic on one lane, in the encoding of {@link Const#bits}. */
public final class Arithmetic {
  private Arithmetic() {}

  /**
   * Computes a lanewise operation.
   *
   * @param operand the type of the last operand
   */
  public static long apply(Op op, Prim result, Prim operand, long... args) {
    long a = args[0];
    long b = args.length > 1 ? args[1] : 0;
    if (op == Op.SELECT) {
      return a != 0 ? b : args[2];
    }
    if (operand.isFloating()) {
      return result.wrap(floating(op, result, operand, args));
    }
    if (op == Op.CONVERT && result.isFloating()) {
      // Through double, a long would be rounded twice.
      return result == Prim.FLOAT ? fromDouble(result, (float) a) : fromDouble(result, (double) a);
    }
    return result.wrap(integer(op, result, operand, a, b));
  }

  public static double toDouble(Prim type, long bits) {
    return type == Prim.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
  }

  public static long fromDouble(Prim type, double value) {
    return type == Prim.FLOAT
        ? Float.floatToRawIntBits((float) value)
        : Double.doubleToRawLongBits(value);
  }

  private static long integer(Op op, Prim result, Prim type, long a, long b) {
    int width = type.bits();
    int count = (int) b & (width - 1);
    long unsigned = a << (64 - width) >>> (64 - width);
    return switch (op) {
      case ADD -> a + b;
      case SUB -> a - b;
      case MUL -> a * b;
      case DIV -> b == 0 ? a : a / b;
      case REM -> b == 0 ? 0 : a % b;
      case NEG -> -a;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case ABS -> Math.abs(a);
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case NOT -> ~a;
      case SHL -> a << count;
      case SHR -> a >> count;
      case USHR -> unsigned >>> count;
      case ROTATE_LEFT -> a << count | unsigned >>> (width - count);
      case BIT_COUNT -> Long.bitCount(unsigned);
      case LEADING_ZEROS -> Long.numberOfLeadingZeros(unsigned) - (64L - width);
      case TRAILING_ZEROS -> Math.min(Long.numberOfTrailingZeros(a), width);
      case REVERSE_BYTES -> Long.reverseBytes(a) >> (64 - width);
      case MUL_HIGH -> type == Prim.LONG ? Math.multiplyHigh(a, b) : (a * b) >> width;
      case ADD_SATURATED -> clamp(result, a + b);
      case SUB_SATURATED -> clamp(result, a - b);
      case AVERAGE -> (a + b + 1) >> 1;
      case EQ -> a == b ? 1 : 0;
      case LT -> a < b ? 1 : 0;
      case LE -> a <= b ? 1 : 0;
      case CONVERT -> a;
      case SATURATE -> clamp(result, a);
      default -> throw new IllegalArgumentException(op + " does not apply to " + type);
    };
  }

  private static long clamp(Prim type, long value) {
    return Math.max(type.min(), Math.min(type.max(), value));
  }

  private static long floating(Op op, Prim result, Prim type, long[] args) {
    double a = toDouble(type, args[0]);
    double b = args.length > 1 ? toDouble(type, args[1]) : 0;
    return switch (op) {
      case EQ -> a == b ? 1 : 0;
      case LT -> a < b ? 1 : 0;
      case LE -> a <= b ? 1 : 0;
      case TRUNCATE -> Math.abs(a) < 0x1p31 ? (int) a : Integer.MIN_VALUE;
      case ROUND -> type == Prim.FLOAT ? Math.round((float) a) : Math.round(a);
      case CONVERT ->
          result.isFloating() ? fromDouble(result, a) : result == Prim.LONG ? (long) a : (int) a;
      case FMA -> {
        double c = toDouble(type, args[2]);
        yield fromDouble(
            type,
            type == Prim.FLOAT ? Math.fma((float) a, (float) b, (float) c) : Math.fma(a, b, c));
      }
      default -> fromDouble(type, real(op, a, b));
    };
  }

  /**
   * A double has over twice a float's precision, so rounding these twice gives the float result.
   */
  private static double real(Op op, double a, double b) {
    return switch (op) {
      case ADD -> a + b;
      case SUB -> a - b;
      case MUL -> a * b;
      case DIV -> a / b;
      case REM -> a % b;
      case NEG -> -a;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case ABS -> Math.abs(a);
      case SQRT -> Math.sqrt(a);
      case FLOOR -> Math.floor(a);
      case CEIL -> Math.ceil(a);
      case RINT -> Math.rint(a);
      case EXP -> Math.exp(a);
      case LOG -> Math.log(a);
      case LOG10 -> Math.log10(a);
      case SIN -> Math.sin(a);
      case COS -> Math.cos(a);
      case TAN -> Math.tan(a);
      case TANH -> Math.tanh(a);
      case POW -> Math.pow(a, b);
      default -> throw new IllegalArgumentException(op + " does not apply to floating point");
    };
  }
}
