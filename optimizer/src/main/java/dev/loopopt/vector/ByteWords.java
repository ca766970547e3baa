package dev.loopopt.vector;

import dev.loopopt.analysis.Facts;
import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.transform.Helpers;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tests eight bytes at once in a {@code long}, which a {@link ByteBuffer} reads in one instruction.
 * A result has the top bit of each byte that passes, and the first byte is the highest.
 */
final class ByteWords {
  static final int BYTES = Long.BYTES;

  private static final long ONES = 0x0101010101010101L;
  private static final long TOPS = ONES << 7;

  /** A test that changes its answer more often over the 256 values costs more than it gains. */
  private static final int MAX_EDGES = 8;

  private final Loop loop;
  private final Facts facts;
  private final Map<Var, Var> words = new LinkedHashMap<>();
  private final Map<Var, Stmt.Load> loads = new HashMap<>();
  private final Map<Expr, Expr> buffers = new LinkedHashMap<>();

  ByteWords(Loop loop, Facts facts) {
    this.loop = loop;
    this.facts = facts;
    for (Stmt.Load load : new EarlyLoads(loop).all()) {
      if (load.type() == Prim.BYTE && EarlyLoads.isStream(load, loop)) {
        loads.put(load.result(), load);
      }
    }
  }

  /** The result for a condition, valid under {@link #read}; null unless only bytes decide it. */
  @Nullable Expr test(Expr condition) {
    Expr tops = tops(condition);
    return tops == null ? null : Vectors.with(Op.AND, tops, TOPS);
  }

  /** Wraps the arrays that the tests so far read. The loop must have an iteration to run. */
  void open(Builder out) {
    buffers.clear();
    for (Var element : words.keySet()) {
      buffers.computeIfAbsent(
          load(element).array(),
          array ->
              out.add(Helpers.call(ByteBuffer.class, "wrap", List.of(byte[].class), array)).get(0));
    }
  }

  /** Reads the words of the eight iterations from {@code first}, for the results of tests. */
  Cloner read(Expr first, Builder out) {
    Cloner bound = new Cloner().bind(loop.index(), first);
    words.forEach(
        (element, word) -> {
          Stmt.Load load = load(element);
          Expr buffer = Objects.requireNonNull(buffers.get(load.array()));
          bound.bind(
              word,
              out.add(
                      Helpers.call(
                          ByteBuffer.class,
                          "getLong",
                          List.of(int.class),
                          buffer,
                          bound.expr(load.index())))
                  .get(0));
        });
    return bound;
  }

  /** A result as eight bits, with the first byte's lowest. */
  static Expr gathered(Expr result) {
    return Vectors.with(
        Op.USHR, Exprs.mul(Vectors.with(Op.USHR, result, 7), 0x8040201008040201L), 56);
  }

  private Stmt.Load load(Var element) {
    return Objects.requireNonNull(loads.get(element));
  }

  private Expr word(Var element) {
    return words.computeIfAbsent(element, unused -> new Var(Prim.LONG, "word"));
  }

  /** The other bits of each byte may hold anything. */
  private @Nullable Expr tops(Expr condition) {
    Set<Var> read = condition.vars();
    if (read.size() == 1 && loads.keySet().containsAll(read)) {
      return tabulated(condition, read.iterator().next());
    }
    if (condition.is(Op.EQ) && condition.arg(0).type() == Prim.INT) {
      int side = facts.isInvariant(condition.arg(0)) ? 1 : 0;
      Expr key = condition.arg(1 - side);
      return facts.isInvariant(key) ? equalsInvariant(condition.arg(side), key) : null;
    }
    if (!(condition instanceof Apply logic)
        || !List.of(Op.NOT, Op.AND, Op.OR).contains(logic.op())) {
      return null;
    }
    List<Expr> operands = new ArrayList<>();
    for (Expr operand : logic.args()) {
      Expr tops = tops(operand);
      if (tops == null) {
        return null;
      }
      operands.add(tops);
    }
    return Exprs.apply(logic.op(), Prim.LONG, operands);
  }

  /** Any test of one byte is a set of ranges, found by trying each value. */
  private @Nullable Expr tabulated(Expr condition, Var element) {
    Expr tops = Const.ofLong(0);
    long previous = 0;
    int edges = 0;
    for (int value = 0; value < 256; value++) {
      if (!(Cloner.substitute(condition, element, new Const(Prim.BYTE, value))
          instanceof Const holds)) {
        return null;
      }
      if (holds.bits() != previous) {
        tops = Exprs.of(Op.XOR, tops, atLeast(word(element), value));
        edges++;
      }
      previous = holds.bits();
    }
    return edges <= MAX_EDGES ? tops : null;
  }

  /**
   * For unsigned bytes. Seven bits and a constant of at most 128 never carry into the next byte.
   */
  private static Expr atLeast(Expr word, int least) {
    if (least % 128 == 0) {
      return least == 0 ? Const.ofLong(-1) : word;
    }
    Expr reaches = Exprs.add(Vectors.with(Op.AND, word, ~TOPS), (128 - least % 128) * ONES);
    return least < 128 ? Exprs.or(reaches, word) : Exprs.and(reaches, word);
  }

  private @Nullable Expr equalsInvariant(Expr value, Expr key) {
    for (Var element : value.vars()) {
      Expr signed = Exprs.convert(element, Prim.INT);
      boolean extendsByte =
          loads.containsKey(element)
              && (value.equals(signed) || value.equals(Vectors.with(Op.AND, signed, 255)));
      if (extendsByte
          && facts.assume(
              Exprs.eq(key, Cloner.substitute(value, element, Exprs.convert(key, Prim.BYTE))),
              "a key is a byte")) {
        Expr keys = Exprs.mul(Vectors.with(Op.AND, Exprs.convert(key, Prim.LONG), 255), ONES);
        return Exprs.not(atLeast(Exprs.of(Op.XOR, word(element), keys), 1));
      }
    }
    return null;
  }
}
