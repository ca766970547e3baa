package dev.loopopt.plan;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Reductions;
import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What HotSpot's own vectorizer makes of an innermost loop. */
final class HotSpot {
  private static final int VECTOR_BYTES = 32;
  private static final int MAX_OPERATIONS = 48;

  private HotSpot() {}

  /** The iterations that it runs at once: one unless the loop has the plainest of shapes. */
  static int lanes(Loop loop) {
    if (!loop.isCounted() || loop.counted().step() != 1 || !hasOneIndex(loop)) {
      return 1;
    }
    for (Var carried : loop.carried()) {
      if (Reductions.of(loop, carried, false).filter(sum -> !sum.isScaled()).isEmpty()
          || Reductions.isObserved(loop, List.of(carried))) {
        return 1;
      }
    }
    List<Expr> values = new ArrayList<>(loop.body().yields());
    int bytes = 0;
    for (Stmt statement : loop.body().statements()) {
      if (!(statement instanceof Stmt.Access access)
          || access.when() instanceof Apply
          || (bytes != 0 && bytes != access.type().lane().bytes())) {
        return 1;
      }
      bytes = access.type().lane().bytes();
      if (statement instanceof Stmt.Store store) {
        values.add(store.value());
      }
    }
    boolean narrowSum = bytes < 4 && !loop.carried().isEmpty();
    return bytes > 0 && !narrowSum && areSimple(values, loop) ? VECTOR_BYTES / bytes : 1;
  }

  /** It cannot tell arrays of one type apart, so it wants one index wherever one is written. */
  private static boolean hasOneIndex(Loop loop) {
    Map<Prim, Polynomial> stored = new HashMap<>();
    for (Stmt.Store store : Walk.all(loop, Stmt.Store.class)) {
      stored.put(store.type().lane(), Polynomial.of(store.index()));
    }
    Set<Var> local = Walk.defined(loop);
    for (Stmt.Access access : Walk.all(loop, Stmt.Access.class)) {
      Polynomial index = Polynomial.of(access.index());
      boolean contiguous =
          index.coefficient(loop.index()).is(1) && !index.without(loop.index()).usesAny(local);
      if (access.array().usesAny(local)
          || !stored.getOrDefault(access.type().lane(), index).equals(index)
          || (!contiguous && (access instanceof Stmt.Store || index.usesAny(local)))) {
        return false;
      }
    }
    return true;
  }

  private static boolean areSimple(List<Expr> values, Loop loop) {
    Set<Var> local = Walk.defined(loop);
    int operations = 0;
    for (Expr value : Walk.expressions(values)) {
      if (value.equals(loop.index())) {
        return false;
      }
      if (value instanceof Apply apply && apply.usesAny(local)) {
        boolean floating = apply.type().lane().isFloating();
        boolean simple =
            switch (apply.op()) {
              case ADD, SUB, MUL, NEG, AND, OR, XOR, NOT, SHL, SHR, USHR, SQRT, FMA, ABS -> true;
              case DIV, MIN, MAX -> floating;
              case CONVERT -> !floating && apply.arg(0).type().lane().isInteger();
              default -> false;
            };
        if (!simple || ++operations > MAX_OPERATIONS) {
          return false;
        }
      }
    }
    return true;
  }
}
