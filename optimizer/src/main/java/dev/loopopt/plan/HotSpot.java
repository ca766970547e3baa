package dev.loopopt.plan;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Reductions;
import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.transform.Stages;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What HotSpot's own vectorizer makes of an innermost loop. */
enum HotSpot {
  JDK_17(44),
  JDK_25(68),
  /** It vectorizes casts too in the plain loops of a program, which no kernel should count on. */
  JDK_25_AT_BEST(68);

  private static final int VECTOR_BYTES = 32;

  /** Those that are left beside the thread, the stack, the counter and two temporaries. */
  private static final int INTEGER_REGISTERS = 11;

  private final int maxSize;

  HotSpot(int maxSize) {
    this.maxSize = maxSize;
  }

  /** The one that will run a kernel. At build time, the least capable. */
  static HotSpot forKernels(Environment environment) {
    return environment.live() != null && Runtime.version().feature() >= 25 ? JDK_25 : JDK_17;
  }

  /** The one that a kernel must beat. At build time, the most capable. */
  static HotSpot forOriginals(Environment environment) {
    return environment.live() == null || forKernels(environment) == JDK_25
        ? JDK_25_AT_BEST
        : JDK_17;
  }

  /** The largest body that it vectorizes, as measured, in the units of {@link Stages}. */
  int maxSize() {
    return maxSize;
  }

  /** The iterations that it runs at once: one unless the loop has the plainest of shapes. */
  int lanes(Loop loop) {
    if (!isSimple(loop, this == JDK_25_AT_BEST) || !hasOneIndex(loop)) {
      return 1;
    }
    List<Stmt.Access> accesses = Walk.all(loop, Stmt.Access.class);
    int operations = operations(loop).size();
    // A bare reduction is left scalar: there is no other work to repay combining the lanes.
    boolean isBare = operations <= loop.carried().size() && !Walk.writes(loop);
    return isBare || Stages.ACCESS_SIZE * accesses.size() + operations > maxSize
        ? 1
        : VECTOR_BYTES / widest(accesses, operations(loop));
  }

  private static int widest(List<Stmt.Access> accesses, List<Apply> operations) {
    int bytes = 1;
    for (Stmt.Access access : accesses) {
      bytes = Math.max(bytes, access.type().lane().bytes());
    }
    for (Apply operation : operations) {
      bytes = operation.type() == Prim.DOUBLE ? Double.BYTES : bytes;
    }
    return bytes;
  }

  /** How many of the arrays and integers that live through a scalar loop find no register. */
  static int spills(Loop loop) {
    Set<Expr> live = new HashSet<>(loop.carried());
    Set<Var> local = Walk.defined(loop);
    Walk.all(loop, Stmt.Access.class).forEach(access -> live.add(access.array()));
    for (Apply operation : operations(loop)) {
      operation.args().stream()
          .filter(arg -> !(arg instanceof Const) && !arg.usesAny(local))
          .forEach(live::add);
    }
    live.removeIf(value -> value.type() instanceof Prim type && type.isFloating());
    return Math.max(0, live.size() - INTEGER_REGISTERS);
  }

  /** Whether it would vectorize the loop if that were small, and all its indices the same. */
  static boolean isSimple(Loop loop) {
    return isSimple(loop, false);
  }

  /**
   * {@code casts} admits floating-point casts and rounding between elements of four and eight
   * bytes.
   */
  private static boolean isSimple(Loop loop, boolean casts) {
    if (!loop.isCounted() || loop.counted().step() != 1) {
      return false;
    }
    Set<Var> local = Walk.defined(loop);
    int bytes = 0;
    for (Stmt statement : loop.body().statements()) {
      if (!(statement instanceof Stmt.Access access)
          || access.when() instanceof Apply
          || !isContiguous(access, loop, local)
          || !(bytes == 0
              || bytes == access.type().lane().bytes()
              || (casts
                  && Math.min(bytes, access.type().lane().bytes()) >= Integer.BYTES
                  && loop.carried().isEmpty()))) {
        return false;
      }
      bytes = access.type().lane().bytes();
    }
    for (Var carried : loop.carried()) {
      if (bytes < 4
          || Reductions.of(loop, carried, false).filter(sum -> !sum.isScaled()).isEmpty()
          || Reductions.isObserved(loop, List.of(carried))) {
        return false;
      }
    }
    for (Apply operation : operations(loop)) {
      // It computes in the lanes of the elements, where the upper bits of an int are lost.
      if (!(isSimple(operation)
              || (casts && bytes >= Integer.BYTES && loop.carried().isEmpty() && isCast(operation)))
          || (bytes < Integer.BYTES && needsUpperBits(operation))
          || operation.args().contains(loop.index())) {
        return false;
      }
    }
    return bytes > 0;
  }

  private static boolean isCast(Apply operation) {
    return switch (operation.op()) {
      case FLOOR, CEIL, RINT -> true;
      // Without AVX-512 it has no instruction between longs and floating point.
      case CONVERT ->
          operation.type() != Prim.LONG
              && operation.arg(0).type() != Prim.LONG
              && operation.arg(0).type() != Prim.BOOL;
      default -> false;
    };
  }

  private static boolean needsUpperBits(Apply operation) {
    return switch (operation.op()) {
      case MIN, MAX, ABS -> true;
      case SHR, USHR ->
          Walk.expressions(List.of(operation.arg(0))).stream()
              .anyMatch(part -> part.is(Op.ADD) || part.is(Op.SUB) || part.is(Op.MUL));
      default -> false;
    };
  }

  private static boolean isContiguous(Stmt.Access access, Loop loop, Set<Var> local) {
    Polynomial index = Polynomial.of(access.index());
    return !access.array().usesAny(local)
        && !index.without(loop.index()).usesAny(local)
        && (index.coefficient(loop.index()).is(1)
            || (access instanceof Stmt.Load && !index.uses(loop.index())));
  }

  /** It cannot tell arrays of one type apart, so it wants one index wherever one is written. */
  private static boolean hasOneIndex(Loop loop) {
    Map<Prim, Polynomial> stored = new HashMap<>();
    for (Stmt.Store store : Walk.all(loop, Stmt.Store.class)) {
      stored.put(store.type().lane(), Polynomial.of(store.index()));
    }
    for (Stmt.Access access : Walk.all(loop, Stmt.Access.class)) {
      Polynomial index = Polynomial.of(access.index());
      if (!stored.getOrDefault(access.type().lane(), index).equals(index)) {
        return false;
      }
    }
    return true;
  }

  private static List<Apply> operations(Loop loop) {
    List<Expr> values = new ArrayList<>(loop.body().yields());
    Walk.all(loop, Stmt.Store.class).forEach(store -> values.add(store.value()));
    Set<Var> local = Walk.defined(loop);
    List<Apply> operations = new ArrayList<>();
    for (Expr value : Walk.expressions(values)) {
      if (value instanceof Apply apply && apply.usesAny(local)) {
        operations.add(apply);
      }
    }
    return operations;
  }

  private static boolean isSimple(Apply operation) {
    Prim type = operation.type().lane();
    return switch (operation.op()) {
      case ADD, SUB, MUL, NEG, AND, OR, XOR, NOT, SHL, SHR, USHR, SQRT, FMA, ABS -> true;
      case DIV -> type.isFloating();
      case MIN, MAX -> type.isFloating() || type == Prim.INT;
      case CONVERT -> !type.isFloating() && operation.arg(0).type().lane().isInteger();
      default -> false;
    };
  }
}
