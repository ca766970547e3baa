package dev.loopopt.x86;

import static dev.loopopt.x86.Data.apply;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Callee;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.x86.machine.Features;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The instructions in the loops that matter most. None of this needs the processor. */
class CodeQualityTest {
  private static final Type DOUBLES = new Type.Vector(Prim.DOUBLE, 8);
  private static final Type INTS = new Type.Vector(Prim.INT, 16);

  private final Var n = new Var(Prim.INT, "n");
  private final Var ints = Data.arrayOf(Prim.INT);

  @Test
  void registerTileHasNoMovesOrSpills() {
    Var a = Data.arrayOf(Prim.DOUBLE);
    Var b = a.fresh();
    Builder out = new Builder();
    List<Expr> zeros = Collections.nCopies(16, Const.zero(DOUBLES));
    List<Expr> tile =
        out.loop(Const.of(0), n, 1, zeros, (body, k, sums) -> tileStep(body, a, b, k, sums));
    for (int i = 0; i < tile.size(); i++) {
      Data.store(out, a, Const.of(8 * i), tile.get(i), Const.TRUE);
    }
    List<String> loop = innerLoop(Features.AVX512, List.of(a, b, n), out.build());
    assertEquals(4, Collections.frequency(loop, "vmovups"));
    assertEquals(4, Collections.frequency(loop, "vpbroadcastq"));
    assertEquals(
        4 + 4 + 16 + 16 + List.of("add", "add", "cmp", "jl").size(), loop.size(), "" + loop);
  }

  @Test
  void aPrefetchIsOneInstruction() {
    Builder out = new Builder();
    out.forEach(
        Const.of(0),
        n,
        (body, i) -> {
          body.add(
              new Stmt.Call(List.of(), new Callee.Prefetch(), List.of(ints, Exprs.add(i, 256)), 0));
          body.store(ints, i, n);
        });
    List<String> loop = innerLoop(Features.AVX2, List.of(ints, n), out.build());
    assertEquals(List.of("prefetcht0", "mov"), loop.subList(0, 2));
  }

  private List<Expr> tileStep(Builder body, Var a, Var b, Var k, List<Expr> sums) {
    List<Expr> columns =
        IntStream.range(0, 4)
            .mapToObj(
                v -> Data.load(body, b, Exprs.add(Exprs.mul(k, n), 8L * v), DOUBLES, Const.TRUE))
            .toList();
    List<Expr> next = new ArrayList<>();
    for (int row = 0; row < 4; row++) {
      Expr factor = apply(Op.BROADCAST, DOUBLES, body.load(a, Exprs.add(Exprs.mul(n, row), k)));
      for (Expr column : columns) {
        next.add(Exprs.add(sums.get(next.size()), Exprs.mul(factor, column)));
      }
    }
    return next;
  }

  @Test
  void conditionalSumIsOneMaskedAddUnderOneMaskedCompare() {
    Builder out = new Builder();
    List<Expr> total =
        out.loop(
            Const.of(0),
            n,
            16,
            List.of(Const.zero(INTS)),
            (body, i, sums) -> {
              Expr x = Data.load(body, ints, i, INTS, Const.TRUE);
              Expr inRange =
                  Exprs.and(
                      Exprs.lt(Const.zero(INTS), x), Exprs.lt(x, apply(Op.BROADCAST, INTS, n)));
              return List.of(Exprs.select(inRange, Exprs.add(sums.get(0), x), sums.get(0)));
            });
    Data.store(out, ints, Const.of(0), total.get(0), Const.TRUE);
    assertEquals(
        List.of("vmovups", "vpcmpltd", "vpcmpnled", "vpaddd", "add", "cmp", "jl"),
        innerLoop(Features.AVX512, List.of(ints, n), out.build()));
  }

  @Test
  void searchComparesFromMemoryAndBranchesOnTheMask() {
    Function<Features, List<String>> search =
        features -> {
          Type type = new Type.Vector(Prim.INT, features.vectorBytes() / 4);
          Builder out = new Builder();
          List<Expr> found =
              out.loop(
                  Const.of(0),
                  n,
                  type.lanes(),
                  List.of(n),
                  (body, i, same) -> {
                    Expr x = Data.load(body, ints, i, type, Const.TRUE);
                    Expr hits = apply(Op.MASK_BITS, Prim.LONG, Exprs.eq(x, new Const(type, 7)));
                    body.add(new Stmt.Break(Exprs.ne(hits, Const.ofLong(0)), List.of(i), 0));
                    return same;
                  });
          return innerLoop(features, List.of(ints, n), out.build(found));
        };
    assertEquals(
        List.of("vpcmpeqd", "kortestw", "jne", "add", "cmp", "jl"), search.apply(Features.AVX512));
    assertEquals(
        List.of("vpcmpeqd", "vpmovmskb", "test", "jne", "add", "cmp", "jl"),
        search.apply(Features.AVX2));
  }

  @Test
  void scalarMaximumIsAConditionalMove() {
    Builder out = new Builder();
    List<Expr> greatest =
        out.loop(
            Const.of(0),
            n,
            1,
            List.of(Const.of(0)),
            (body, i, max) -> List.of(Exprs.max(max.get(0), body.load(ints, i))));
    List<String> loop = innerLoop(Features.AVX2, List.of(ints, n), out.build(greatest));
    assertEquals("mov cmp cmov add cmp jl", String.join(" ", loop).replaceAll("cmov\\w+", "cmov"));
  }

  /** The mnemonics from the target of the first jump back to that jump. The target is aligned. */
  private static List<String> innerLoop(Features features, List<Var> params, Body body) {
    String listing = new X86Target(features).translate(Machine.routine(params, body)).disassemble();
    List<String[]> lines = listing.lines().map(line -> line.split(" +")).toList();
    for (String[] line : lines) {
      int here = Integer.parseInt(line[0], 16);
      int target = line[1].startsWith("j") ? Integer.parseInt(line[2].replace("h", ""), 16) : here;
      if (target < here) {
        assertEquals(0, target % 32, listing);
        return lines.stream()
            .filter(other -> target <= Integer.parseInt(other[0], 16))
            .filter(other -> Integer.parseInt(other[0], 16) <= here)
            .map(other -> other[1])
            .toList();
      }
    }
    throw new AssertionError("no loop in\n" + listing);
  }
}
