package dev.loopopt.vector;

import static dev.loopopt.ir.Exprs.add;
import static dev.loopopt.ir.Exprs.and;
import static dev.loopopt.ir.Exprs.convert;
import static dev.loopopt.ir.Exprs.eq;
import static dev.loopopt.ir.Exprs.le;
import static dev.loopopt.ir.Exprs.lt;
import static dev.loopopt.ir.Exprs.max;
import static dev.loopopt.ir.Exprs.min;
import static dev.loopopt.ir.Exprs.mul;
import static dev.loopopt.ir.Exprs.not;
import static dev.loopopt.ir.Exprs.or;
import static dev.loopopt.ir.Exprs.select;
import static dev.loopopt.ir.Exprs.sub;
import static dev.loopopt.ir.Prim.BYTE;
import static dev.loopopt.ir.Prim.CHAR;
import static dev.loopopt.ir.Prim.DOUBLE;
import static dev.loopopt.ir.Prim.FLOAT;
import static dev.loopopt.ir.Prim.INT;
import static dev.loopopt.ir.Prim.LONG;
import static dev.loopopt.ir.Prim.SHORT;
import static dev.loopopt.vector.Vectors.with;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.remark.Declined;
import dev.loopopt.vector.Vectorizer.Request;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class VectorizerTest {
  private static final Target WIDE = new AnyTarget(64, true);
  private static final Target NARROW = new AnyTarget(32, false);
  private static final int[] TRIPS = {
    0, 1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 130, 339, 340, 341
  };

  /** Checks the loop on both targets, and the width in bits of its widest lane. */
  private static Body check(int bits, Consumer<Sketch> author) {
    Sketch sketch = new Sketch(author);
    sketch.check(new Request(NARROW, 2, false), TRIPS);
    sketch.check(new Request(WIDE, 1, false), TRIPS);
    Body code = sketch.check(new Request(WIDE, 4, false), TRIPS);
    assertEquals(4 * 512 / bits, Walk.all(code, Loop.class).get(0).counted().step());
    return code;
  }

  private static long count(Body code, Op op) {
    Body first = Walk.all(code, Loop.class).get(0).body();
    return Walk.expressions(Walk.roots(first)).stream().filter(value -> value.is(op)).count();
  }

  private static Const c(int value) {
    return Const.of(value);
  }

  private static void reduce(Sketch s, Op op, Prim type, Expr term, Expr when) {
    Var total = s.carried(type);
    s.next(total, select(when, Exprs.of(op, total, convert(term, type)), total));
  }

  private static void sum(Sketch s, Prim type, Expr term) {
    reduce(s, Op.ADD, type, term, Const.TRUE);
  }

  @Test
  void mapsAndMasks() {
    check(32, s -> s.output(FLOAT, add(s.element(FLOAT), mul(s.scalar(FLOAT), s.element(FLOAT)))));
    check(64, s -> s.output(INT, mul(convert(s.i, DOUBLE), convert(s.element(BYTE), DOUBLE))));
    check(8, s -> s.output(BYTE, Exprs.of(Op.XOR, s.element(BYTE), s.i)));
    check(
        32,
        s -> {
          Expr x = s.element(INT);
          Expr wanted = lt(x, s.scalar(INT));
          s.store(s.array(INT), s.i, s.load(s.array(BYTE), s.i, wanted), wanted);
        });
  }

  @Test
  void saturatesAndAveragesInNarrowLanes() {
    Body mixed =
        check(
            16,
            s ->
                s.output(
                    SHORT, min(max(add(s.element(SHORT), s.element(SHORT)), c(-32768)), c(32767))));
    assertEquals(4, count(mixed, Op.ADD_SATURATED));
    check(8, s -> s.output(BYTE, max(add(s.unsignedByte(), -40), c(0))));
    Body halved =
        check(
            8,
            s -> s.output(BYTE, with(Op.SHR, add(add(s.unsignedByte(), s.unsignedByte()), 1), 1)));
    assertEquals(4, count(halved, Op.AVERAGE));
    check(16, s -> s.output(BYTE, with(Op.DIV, mul(s.unsignedByte(), s.unsignedByte()), 255)));
    check(16, s -> s.output(SHORT, with(Op.SHR, mul(s.element(SHORT), s.element(SHORT)), 15)));
  }

  @Test
  void divides() {
    for (Op op : List.of(Op.DIV, Op.REM)) {
      check(32, s -> s.output(INT, Exprs.of(op, s.element(INT), s.scalar(INT))));
      check(64, s -> s.output(INT, Exprs.of(op, s.element(INT), s.element(INT))));
      check(32, s -> s.output(INT, Exprs.of(op, mul(s.element(SHORT), 255), s.element(BYTE))));
      for (int divisor : new int[] {-1, 3, 7, -8, 1024, Integer.MIN_VALUE, Integer.MAX_VALUE}) {
        assertEquals(
            0, count(check(32, s -> s.output(INT, with(op, s.element(INT), divisor))), op));
      }
    }
  }

  @Test
  void sumsIntoWiderTypes() {
    for (Prim total : List.of(INT, LONG)) {
      check(8, s -> reduce(s, Op.ADD, total, c(3), eq(s.element(BYTE), s.scalar(INT))));
      check(8, s -> sum(s, total, s.element(BYTE)));
      check(8, s -> sum(s, total, Exprs.of(Op.ABS, sub(s.unsignedByte(), s.unsignedByte()))));
      check(16, s -> sum(s, total, mul(s.element(BYTE), s.element(BYTE))));
      check(16, s -> reduce(s, Op.SUB, total, s.element(CHAR), lt(c(0), s.element(SHORT))));
      check(32, s -> reduce(s, Op.ADD, total, s.element(INT), lt(s.element(INT), s.scalar(INT))));
      check(64, s -> sum(s, total, Exprs.of(Op.BIT_COUNT, s.element(LONG))));
    }
    check(32, s -> sum(s, LONG, mul(s.element(SHORT), s.element(SHORT))));
  }

  @Test
  void reduces() {
    for (Op op : List.of(Op.MIN, Op.MAX, Op.AND, Op.OR, Op.XOR)) {
      check(8, s -> reduce(s, op, INT, s.element(BYTE), Const.TRUE));
      check(32, s -> reduce(s, op, INT, s.element(INT), lt(s.element(INT), c(1))));
    }
    check(64, s -> reduce(s, Op.MUL, LONG, with(Op.OR, s.element(LONG), 1), Const.TRUE));
    check(32, s -> reduce(s, Op.MIN, FLOAT, s.element(FLOAT), Const.TRUE));
    check(
        8,
        s -> {
          Var checksum = s.carried(INT);
          s.next(checksum, with(Op.AND, add(checksum, s.element(BYTE)), 255));
        });
  }

  @Test
  void hashes() {
    check(
        32,
        s -> {
          Var hash = s.carried(INT);
          s.next(hash, add(sub(with(Op.SHL, hash, 5), hash), s.element(CHAR)));
        });
    check(
        64,
        s -> {
          Var hash = s.carried(LONG);
          s.next(hash, mul(add(hash, s.element(LONG)), s.scalar(LONG)));
        });
  }

  @Test
  void keepsTheBestAndWhereItWas() {
    for (Op order : List.of(Op.LT, Op.LE)) {
      for (Prim type : List.of(INT, FLOAT, DOUBLE)) {
        check(
            type.bits(),
            s -> {
              Var best = s.carried(type);
              Var where = s.carried(INT);
              Var label = s.carried(INT);
              Expr x = s.element(type);
              Expr other = s.element(INT);
              Expr better = and(Exprs.of(order, x, best), lt(c(-2), other));
              s.next(best, select(better, x, best));
              s.next(where, select(better, s.i, where));
              s.next(label, select(better, other, label));
            });
        check(
            type.bits(),
            s -> {
              Var a = s.array(type);
              Var best = s.carried(c(0));
              s.exit(not(Exprs.inBounds(a, best)));
              s.next(best, select(Exprs.of(order, s.load(a, best), s.load(a, s.i)), s.i, best));
            });
      }
    }
  }

  @Test
  void keepsTheLastMatch() {
    check(
        8,
        s -> {
          Var last = s.carried(INT);
          Var found = s.carried(INT);
          Expr matches = eq(s.element(BYTE), c(2));
          s.next(last, select(matches, s.i, last));
          s.next(found, select(matches, c(1), found));
        });
    check(
        32,
        s -> {
          Var last = s.carried(FLOAT);
          s.next(last, select(eq(s.element(INT), c(2)), s.element(FLOAT), last));
        });
  }

  @Test
  void scans() {
    for (Prim type : List.of(BYTE, INT, LONG)) {
      check(
          type.bits(),
          s -> {
            Var total = s.carried(type);
            Prim wide = type == LONG ? LONG : INT;
            Expr next = convert(add(s.element(type), convert(total, wide)), type);
            s.startAt(1);
            s.output(type, next);
            s.next(total, next);
          });
    }
    for (Op op : List.of(Op.ADD, Op.MAX)) {
      check(
          32,
          s -> {
            Var running = s.carried(INT);
            s.output(INT, running);
            s.next(running, Exprs.of(op, running, s.element(INT)));
          });
    }
    check(
        32,
        s -> {
          Var first = s.carried(INT);
          Var second = s.carried(INT);
          Expr updated = add(first, s.unsignedByte());
          s.next(first, updated);
          s.next(second, add(second, updated));
        });
  }

  @Test
  void delaysThePreviousValue() {
    check(
        32,
        s -> {
          Var previous = s.carried(FLOAT);
          Expr x = s.element(FLOAT);
          s.output(FLOAT, sub(x, previous));
          s.next(previous, x);
        });
  }

  @Test
  void carriesNarrowValuesInNarrowLanes() {
    check(
        8,
        s -> {
          Var previous = s.carried(INT);
          Expr x = s.unsignedByte();
          s.output(BYTE, sub(x, previous));
          s.next(previous, x);
        });
    check(
        8,
        s -> {
          Var inWord = s.carried(INT);
          Expr letter = lt(c(0), s.element(BYTE));
          reduce(s, Op.ADD, INT, c(1), and(letter, eq(inWord, c(0))));
          s.next(inWord, select(letter, c(1), c(0)));
        });
    check(
        8,
        s -> {
          Var total = s.carried(INT);
          Expr next = convert(convert(add(total, s.element(BYTE)), BYTE), INT);
          s.output(BYTE, next);
          s.next(total, next);
        });
  }

  @Test
  void sumsModuloAConstant() {
    for (int modulus : new int[] {255, 65521}) {
      for (boolean inRange : new boolean[] {true, false}) {
        check(
            32,
            s -> {
              Var high = s.carried(c(0));
              Var low = inRange ? s.carried(c(1)) : s.carried(INT);
              Expr sum = add(low, s.unsignedByte());
              Expr next =
                  modulus == 255
                      ? select(le(c(modulus), sum), add(sum, -modulus), sum)
                      : with(Op.REM, sum, modulus);
              s.next(low, next);
              s.next(high, with(Op.REM, add(high, next), modulus));
            });
      }
    }
  }

  @Test
  void runsOnlyTheIterationsThatMatterInScalarCode() {
    List<Consumer<Sketch>> loops =
        List.of(
            s -> {
              Expr x = s.element(CHAR);
              s.store(s.array(CHAR), s.i, add(x, 32), lt(x, c(2)));
            },
            s -> {
              Var total = s.carried(DOUBLE);
              Expr x = s.element(BYTE);
              s.exit(eq(x, c(77)));
              s.next(total, select(lt(c(0), x), mul(total, s.element(DOUBLE)), total));
            },
            s -> {
              Var best = s.carried(INT);
              Var second = s.carried(INT);
              Expr x = s.element(INT);
              s.next(best, max(best, x));
              s.next(second, select(lt(best, x), add(best, second), second));
              s.store(s.table(INT, 1), c(0), second, lt(best, x));
            });
    for (Consumer<Sketch> loop : loops) {
      Body code = new Sketch(loop).check(new Request(NARROW, 4, false), TRIPS);
      assertTrue(count(code, Op.TRAILING_ZEROS) > 0);
    }
  }

  @Test
  void continuesAnOuterSumInInnerLoops() {
    check(
        32,
        s -> {
          Var total = s.carried(INT);
          Expr trips = with(Op.AND, s.element(INT), 7);
          s.next(
              total,
              s.body
                  .loop(
                      c(0),
                      trips,
                      1,
                      List.of(total),
                      (inner, k, sum) -> List.of(add(sum.get(0), mul(k, s.i))))
                  .get(0));
        });
  }

  @Test
  void composesClampedSums() {
    List<BiFunction<Sketch, Expr, Expr>> steps =
        List.of(
            (s, v) -> min(min(add(s.element(INT), 1), add(v, 1)), s.element(INT)),
            (s, v) -> max(c(0), sub(max(v, s.element(SHORT)), s.element(BYTE))),
            (s, v) -> add(min(s.element(INT), max(v, s.element(INT))), s.element(INT)),
            (s, v) -> select(lt(c(-2), s.element(INT)), add(v, 1), c(0)),
            (s, v) -> select(eq(s.element(BYTE), c(1)), s.element(INT), max(v, s.element(INT))));
    for (BiFunction<Sketch, Expr, Expr> step : steps) {
      check(
          32,
          s -> {
            Var running = s.carried(INT);
            Expr next = step.apply(s, running);
            s.output(INT, running);
            s.output(INT, next);
            s.next(running, next);
          });
    }
  }

  @Test
  void repeatsElements() {
    for (int first = 0; first < 4; first++) {
      int from = first;
      check(
          16,
          s -> {
            s.startAt(from);
            s.output(SHORT, s.load(s.array(BYTE), with(Op.SHR, s.i, 2)));
          });
    }
  }

  @Test
  void castsBoundedProductsWithoutTests() {
    Body code =
        check(
            32,
            s ->
                s.output(
                    INT, convert(mul(convert(s.unsignedByte(), FLOAT), s.scalar(FLOAT)), INT)));
    assertEquals(4, count(code, Op.TRUNCATE));
  }

  @Test
  void readsNothingPastAnExitThatTestsTheIndex() {
    check(
        32,
        s -> {
          Var a = s.table(INT, 50);
          s.exit(not(Exprs.inBounds(a, s.i)));
          sum(s, INT, s.load(a, s.i));
        });
  }

  @Test
  void keepsTheLastStoreOfABranchlessFilter() {
    check(
        32,
        s -> {
          Var count = s.carried(c(0));
          Expr x = s.element(INT);
          s.store(s.array(INT), count, x);
          s.next(count, add(count, convert(lt(x, c(0)), INT)));
        });
  }

  @Test
  void addsOrderedSumsInTheirOrder() {
    for (Prim type : List.of(FLOAT, DOUBLE)) {
      for (int rows : new int[] {2, 3, 9}) {
        check(
            type.bits(),
            s -> {
              Expr x = s.element(type);
              for (int row = 0; row < rows; row++) {
                reduce(s, row == 1 ? Op.SUB : Op.ADD, type, mul(x, s.element(type)), Const.TRUE);
              }
            });
      }
      check(type.bits(), s -> reduce(s, Op.ADD, type, s.element(type), lt(s.element(INT), c(0))));
    }
  }

  @Test
  void leavesEarly() {
    check(8, s -> s.exit(lt(s.element(BYTE), s.scalar(INT))));
    check(
        16,
        s -> {
          Expr x = s.element(CHAR);
          s.exit(eq(with(Op.AND, x, 255), c(77)));
          s.output(BYTE, x);
          sum(s, INT, x);
        });
    check(
        32,
        s -> {
          Var total = s.carried(c(0));
          Expr next = add(total, s.unsignedByte());
          s.exit(lt(c(9000), next));
          s.next(total, next);
        });
  }

  @Test
  void storesNothingPastAnExitThatFollowsAStore() {
    check(
        32,
        s -> {
          Expr x = s.element(INT);
          Var sums = s.array(INT);
          s.store(sums, s.i, add(s.load(sums, s.i), x));
          s.exit(eq(with(Op.AND, x, 63), c(1)));
        });
    Sketch rereading =
        new Sketch(
            s -> {
              Var a = s.array(INT);
              s.store(a, s.i, s.element(INT));
              s.exit(eq(s.load(a, s.i), c(1)));
            });
    assertThrows(Declined.class, () -> rereading.vectorized(new Request(WIDE, 1, false)));
  }

  @Test
  void scansFlags() {
    for (boolean resets : List.of(false, true)) {
      check(
          8,
          s -> {
            Var quoted = s.carried(Const.TRUE);
            Expr x = s.element(BYTE);
            Expr flipped = select(lt(x, c(0)), not(quoted), quoted);
            s.output(BYTE, select(quoted, x, c(7)));
            s.next(quoted, resets ? and(flipped, not(eq(x, c(2)))) : flipped);
          });
    }
  }

  @Test
  void sumsRunningSumsWithoutScanning() {
    for (boolean lags : List.of(false, true)) {
      Body code =
          check(
              64,
              s -> {
                Var first = s.carried(LONG);
                Var second = s.carried(LONG);
                Expr updated = add(first, s.element(LONG));
                s.next(first, updated);
                s.next(second, add(second, lags ? first : updated));
                s.exit(eq(s.element(INT), c(1)));
              });
      assertEquals(0, count(code, Op.SHUFFLE));
    }
  }

  @Test
  void dividesLongsByConstants() {
    for (long divisor : new long[] {3, -7, 3_600_000, Long.MAX_VALUE, Long.MIN_VALUE + 1}) {
      for (Op op : List.of(Op.DIV, Op.REM)) {
        assertEquals(
            0, count(check(64, s -> s.output(LONG, with(op, s.element(LONG), divisor))), op));
      }
    }
  }

  @Test
  void takesFieldsOfPackedBytesInByteLanes() {
    for (int shift : new int[] {3, 6, 12, 18}) {
      check(
          8,
          s -> {
            Expr high = or(with(Op.SHL, s.element(BYTE), 16), with(Op.SHL, s.unsignedByte(), 8));
            s.output(BYTE, with(Op.SHR, or(high, s.unsignedByte()), shift));
          });
    }
  }

  @Test
  void compressesAndExpands() {
    check(
        32,
        s -> {
          Var out = s.table(INT, 100);
          Var count = s.carried(c(0));
          Expr wanted = lt(s.element(INT), s.scalar(INT));
          s.exit(and(wanted, not(Exprs.inBounds(out, count))));
          s.store(out, count, add(s.i, s.load(s.array(INT), count, wanted)), wanted);
          s.next(count, select(wanted, add(count, 1), count));
        });
  }

  @Test
  void interleavesAndReverses() {
    for (int stride = 2; stride <= 4; stride++) {
      int fields = stride;
      check(
          16,
          s -> {
            Var in = s.array(BYTE, fields);
            Expr at = mul(s.i, fields);
            s.output(SHORT, add(s.load(in, add(at, fields - 1)), s.load(in, at)));
          });
      check(
          8,
          s -> {
            Var pixels = s.array(BYTE, fields);
            for (int field = 0; field < fields; field++) {
              Expr at = add(mul(s.i, fields), field);
              s.store(pixels, at, add(s.load(pixels, at), field));
            }
          });
      check(
          32,
          s -> {
            Var out = s.array(FLOAT, fields);
            Expr at = mul(sub(add(s.n, -1), s.i), fields);
            s.store(out, add(at, 1), s.element(FLOAT), lt(s.element(INT), c(0)));
          });
    }
    check(8, s -> s.output(BYTE, s.load(s.array(BYTE), sub(add(s.n, -1), s.i))));
  }

  @Test
  void assemblesBytesWithOneShuffle() {
    Body code =
        check(
            32,
            s -> {
              Var in = s.array(BYTE, 4);
              Expr word = c(0);
              for (int k = 0; k < 4; k++) {
                word =
                    or(with(Op.SHL, word, 8), with(Op.AND, s.load(in, add(mul(s.i, 4), k)), 255));
              }
              s.output(INT, word);
            });
    assertEquals(4, count(code, Op.SHUFFLE));
    assertEquals(0, count(code, Op.OR));
  }

  @Test
  void looksUpTables() {
    check(8, s -> s.output(BYTE, s.load(s.table(BYTE, 16), with(Op.AND, s.element(BYTE), 15))));
    check(8, s -> s.output(BYTE, s.load(s.table(BYTE, 256), s.unsignedByte())));
    check(8, s -> s.output(BYTE, s.load(s.table(BYTE, 4), with(Op.REM, s.i, 4))));
    check(16, s -> s.output(CHAR, s.load(s.table(CHAR, 10), with(Op.REM, s.unsignedByte(), 10))));
    check(
        32,
        s -> {
          Var table = s.table(INT, 250);
          Expr key = s.unsignedByte();
          s.exit(not(Exprs.inBounds(table, key)));
          s.output(INT, s.load(table, key));
        });
  }

  /** Adds an inner loop with one floating-point sum, and stores that. */
  private static void innerSum(Sketch s, Expr from, Expr to, Function<Var, Expr> term) {
    Builder outer = s.body;
    List<Expr> total =
        outer.loop(
            from,
            to,
            1,
            List.of(Const.zero(DOUBLE)),
            (inner, k, sum) -> {
              s.body = inner;
              return List.of(add(sum.get(0), term.apply(k)));
            });
    s.body = outer;
    s.output(DOUBLE, total.get(0));
  }

  @Test
  void sharesInnerLoops() {
    check(
        64,
        s ->
            innerSum(
                s,
                c(0),
                c(3),
                k ->
                    mul(
                        s.load(s.table(DOUBLE, 3), k),
                        s.load(s.array(DOUBLE, 3), add(mul(k, s.n), s.i)))));
    check(
        64,
        s -> innerSum(s, add(s.i, -2), add(s.i, 1), k -> s.load(s.array(DOUBLE), k, le(c(0), k))));
    check(
        64,
        s ->
            innerSum(s, c(0), with(Op.AND, s.element(INT), 3), k -> s.load(s.table(DOUBLE, 3), k)));
  }

  @Test
  void runsInnerLoopsUntilNoLaneIsLeft() {
    check(
        64,
        s -> {
          Expr seed = s.element(DOUBLE);
          Var x = new Var(DOUBLE, "x");
          Var steps = new Var(INT, "steps");
          Builder inner = new Builder();
          inner.add(new Stmt.Break(le(c(6), steps), List.of(x, steps), 1));
          inner.add(new Stmt.Break(not(le(x, Const.floating(DOUBLE, 2))), List.of(seed, steps), 1));
          Body iteration = inner.build(List.of(add(mul(x, x), seed), add(steps, 1)));
          List<Var> carried = List.of(x, steps);
          List<Expr> last =
              s.body.add(
                  new Loop(
                      Builder.varsLike(carried), null, carried, List.of(seed, c(0)), iteration, 1));
          s.output(DOUBLE, last.get(0));
          s.output(INT, last.get(1));
        });
  }

  @Test
  void regroupsFloatingPointOnlyWhenRelaxed() {
    Sketch dot = new Sketch(s -> sum(s, DOUBLE, mul(s.element(DOUBLE), s.element(DOUBLE))));
    Declined declined =
        assertThrows(Declined.class, () -> dot.vectorized(new Request(WIDE, 4, false)));
    assertTrue(String.valueOf(declined.getMessage()).contains("floating-point"));
    assertEquals(4, count(dot.vectorized(new Request(WIDE, 4, true)), Op.FMA));
    // Small integers add up exactly in any order.
    new Sketch(
            s -> {
              Var total = s.carried(Const.zero(DOUBLE));
              s.next(
                  total,
                  sub(
                      total,
                      mul(convert(s.element(BYTE), DOUBLE), convert(s.element(BYTE), DOUBLE))));
            })
        .check(new Request(WIDE, 2, true), TRIPS);
  }
}
