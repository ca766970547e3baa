package dev.loopopt.x86;

import static dev.loopopt.x86.Data.apply;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import dev.loopopt.x86.machine.Features;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The operations across lanes against the interpreter. */
class LaneMovesTest {
  private static final List<Prim> WIDTHS = List.of(Prim.BYTE, Prim.CHAR, Prim.INT, Prim.LONG);
  private static final List<Integer> LANES = List.of(2, 4, 8, 16, 32, 64);

  @ParameterizedTest
  @EnumSource(Features.class)
  void shufflesByAnyPattern(Features features) {
    Machine machine = new Machine(features);
    Random random = new Random(7);
    for (Prim lane : WIDTHS) {
      int most = features.vectorBytes() / lane.bytes();
      for (int from = 2; from <= most; from *= 2) {
        for (int to = Math.max(2, from / 4); to <= Math.min(most, 4 * from); to *= 2) {
          Batch batch = new Batch(machine, lane, lane, lane);
          List<IntUnaryOperator> patterns = patterns(from, 16 / lane.bytes(), random);
          for (IntUnaryOperator pattern : patterns) {
            int limit = 2 * from;
            int[] picks =
                IntStream.range(0, to).map(pattern).map(p -> p < limit ? p : -1).toArray();
            Type type = Data.type(lane, to);
            Expr positions =
                Data.positions(Arrays.stream(picks).map(p -> Math.max(p, -1)).toArray());
            batch.add(from, args -> apply(Op.SHUFFLE, type, args.get(0), args.get(1), positions));
          }
          assertEquals(patterns.size(), batch.check("shuffle"));
        }
      }
    }
  }

  /** Patterns for sources of {@code n} lanes, of which {@code block} fill sixteen bytes. */
  private static List<IntUnaryOperator> patterns(int n, int block, Random random) {
    int shift = 1 + random.nextInt(n - 1);
    int half = block / 2;
    return List.of(
        i -> i,
        i -> n - 1 - i,
        i -> i + n / 2,
        i -> i + shift,
        i -> i + n - 1,
        i -> i + shift < n ? i + shift : -1,
        i -> i - shift,
        i -> (i + shift) % n,
        i -> i < n / 2 ? i : i + n / 2,
        i -> 2 * i,
        i -> 3 * i + 1,
        i -> 4 * i % n,
        i -> i / 2 + i % 2 * n,
        i -> i / 2,
        i -> i ^ 1,
        i -> n - 1,
        i -> i < n / 2 ? -1 : n / 2 - 1,
        i -> i % 2 * n + i,
        i -> i % 2 * n + i / block * block + i % block / 2,
        i -> (i + 1) % 2 * n + i / block * block + half + i % block / 2,
        i -> (i + 1) % block == 0 ? n + i + 1 - block : i + 1,
        i -> i % block < half ? i + half : n + i,
        i -> random.nextInt(n),
        i -> random.nextInt(2 * n),
        i -> random.nextInt(2 * n + n / 2) - n / 2);
  }

  @ParameterizedTest
  @EnumSource(Features.class)
  void looksUpTablesOfAnySize(Features features) {
    Machine machine = new Machine(features);
    for (Prim lane : WIDTHS) {
      Batch batch = new Batch(machine, lane, lane, lane);
      for (int lanes : LANES) {
        for (int entries : LANES) {
          Expr spread =
              Data.positions(IntStream.range(0, entries).map(i -> i * 3 % (2 * lanes)).toArray());
          batch.add(
              lanes,
              args -> {
                Expr table =
                    apply(Op.SHUFFLE, Data.type(lane, entries), args.get(0), args.get(1), spread);
                return apply(Op.PERMUTE, args.get(0).type(), table, args.get(0));
              });
        }
      }
      int sizes = Integer.numberOfTrailingZeros(features.vectorBytes() / lane.bytes());
      assertEquals(sizes * sizes, batch.check("permute"));
    }
  }

  @ParameterizedTest
  @EnumSource(Features.class)
  void compressesExpandsAndExtracts(Features features) {
    Machine machine = new Machine(features);
    for (Prim lane : Data.ELEMENTS) {
      Batch batch = new Batch(machine, lane, lane, Prim.BOOL);
      for (int lanes : LANES) {
        Type type = Data.type(lane, lanes);
        batch.add(lanes, args -> Apply.of(Op.COMPRESS, type, args));
        batch.add(lanes, args -> Apply.of(Op.EXPAND, type, args));
        for (int at : List.of(0, 1, lanes / 2, lanes - 1)) {
          batch.add(lanes, args -> apply(Op.EXTRACT, lane, args.get(0), Const.of(at)));
        }
      }
      assertTrue(batch.check("compress") >= 12);
    }
  }

  @ParameterizedTest
  @EnumSource(Features.class)
  void movesMasksToAndFromScalars(Features features) {
    Machine machine = new Machine(features);
    for (Prim lane : WIDTHS) {
      Batch batch = new Batch(machine, Prim.LONG, lane, lane);
      for (int lanes : LANES) {
        Type mask = Data.type(Prim.BOOL, lanes);
        batch.add(lanes, args -> bits(Exprs.lt(args.get(0), args.get(1))));
        batch.add(lanes, args -> bits(Exprs.le(args.get(0), args.get(1))));
        batch.add(lanes, args -> isEmpty(Exprs.eq(args.get(0), args.get(1))));
        batch.add(lanes, args -> isEmpty(Exprs.le(args.get(0), args.get(1))));
        batch.add(lanes, args -> bits(apply(Op.FIRST_LANES, mask, first(args, Prim.INT))));
        batch.add(lanes, args -> bits(apply(Op.BROADCAST, mask, first(args, Prim.BOOL))));
        batch.add(
            lanes,
            args -> {
              Expr tail = apply(Op.FIRST_LANES, mask, first(args, Prim.INT));
              return bits(Exprs.and(tail, Exprs.le(args.get(0), args.get(1))));
            });
      }
      assertTrue(batch.check("mask") >= 14);
    }
  }

  private static Expr bits(Expr mask) {
    return apply(Op.MASK_BITS, Prim.LONG, mask);
  }

  private static Expr isEmpty(Expr mask) {
    return Data.convert(apply(Op.EQ, Prim.BOOL, bits(mask), Const.ofLong(0)), Prim.LONG);
  }

  private static Expr first(List<Expr> args, Prim type) {
    Expr vector = args.get(1);
    return Data.convert(apply(Op.EXTRACT, vector.type().lane(), vector, Const.of(0)), type);
  }

  @ParameterizedTest
  @EnumSource(Features.class)
  void combinesAndReinterpretsLanes(Features features) {
    Machine machine = new Machine(features);
    Batch pairs = new Batch(machine, Prim.INT, Prim.SHORT, Prim.SHORT);
    Batch distances = new Batch(machine, Prim.LONG, Prim.UBYTE, Prim.UBYTE);
    for (int lanes : List.of(2, 4, 8, 16)) {
      pairs.add(2 * lanes, args -> Apply.of(Op.MUL_ADD_PAIRS, Data.type(Prim.INT, lanes), args));
      distances.add(
          4 * lanes, args -> Apply.of(Op.SUM_ABS_DIFFS, Data.type(Prim.LONG, lanes / 2), args));
    }
    assertTrue(pairs.check("pairs") >= 3 && distances.check("distances") >= 3);
    for (Prim from : Data.ELEMENTS) {
      for (Prim to : Data.ELEMENTS) {
        Batch batch = new Batch(machine, to, from);
        for (int bytes = Math.max(from.bytes(), to.bytes()); bytes <= 64; bytes *= 2) {
          Type type = Data.type(to, bytes / to.bytes());
          batch.add(bytes / from.bytes(), args -> Apply.of(Op.REINTERPRET, type, args));
        }
        assertTrue(batch.check("reinterpret as " + to) >= 3);
      }
    }
  }
}
