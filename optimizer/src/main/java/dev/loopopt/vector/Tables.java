package dev.loopopt.vector;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks up small tables in registers: {@code digits[x & 15]}, {@code key[i % 4]}. */
final class Tables {
  /** With more registers than this, a gather is faster. */
  private static final int REGISTERS_AGAINST_GATHER = 4;

  private static final int MAX_REGISTERS = 16;

  /** The length that a table is taken to have at most when its index has no small bound. */
  private static final int ASSUMED_ENTRIES = 256;

  private Tables() {}

  /** The entries in each lane, whatever the load's condition, or null to gather them. */
  static @Nullable List<Expr> lookUp(Stmt.Load load, Stage stage) {
    Expr table = load.array();
    Prim element = load.type().lane();
    Prim key = Vectors.integer(element.bits());
    Expr index = stage.narrowing().low(load.index(), key);
    if (index == null
        || Source.stores(stage.loop(), table)
        || table.usesAny(Walk.defined(stage.loop()))) {
      return null;
    }
    boolean gathers = canGather(load, stage);
    long greatest = stage.intervals().of(load.index()).max();
    int entries = (int) Math.max(2, Math.min(greatest + 1, ASSUMED_ENTRIES));
    List<Expr> indices = stage.values().of(index);
    int size = registerEntries(element, entries, indices.get(0), stage.target());
    int registers = (entries + size - 1) / size;
    if (registers > (gathers ? REGISTERS_AGAINST_GATHER : MAX_REGISTERS)
        || (gathers && greatest >= entries)) {
      return null;
    }
    if (greatest >= entries) {
      stage.require(Exprs.le(Exprs.length(table), Const.of(entries)));
    }
    List<Expr> pieces = new ArrayList<>();
    for (int start = 0; start < entries; start += size) {
      Expr piece = piece(load, start, size, entries, greatest < entries, stage);
      if (piece == null) {
        return null;
      }
      pieces.add(piece);
    }
    List<Expr> parts = new ArrayList<>();
    for (Expr part : indices) {
      parts.add(select(pieces, part));
    }
    return parts;
  }

  private static boolean canGather(Stmt.Load load, Stage stage) {
    int lanes = stage.target().vectorBytes() / Math.max(Integer.BYTES, load.type().lane().bytes());
    Var result = new Var(new Type.Vector(load.type().lane(), lanes), "v");
    Var indices = new Var(new Type.Vector(Prim.INT, lanes), "i");
    Expr all = Vectors.broadcast(Const.TRUE, lanes);
    return stage.target().supports(new Stmt.Load(result, load.array(), indices, all, 0));
  }

  /** The entries of the smallest register that holds the table, else of the largest that works. */
  private static int registerEntries(Prim element, int entries, Expr indices, Target target) {
    int size = Vectors.BLOCK_BYTES / element.bytes();
    for (int larger = 2 * size; larger * element.bytes() <= target.vectorBytes(); larger *= 2) {
      boolean enough = size >= entries && permutes(element, size, indices, target);
      if (!enough && permutes(element, larger, indices, target)) {
        size = larger;
      }
    }
    return size;
  }

  private static boolean permutes(Prim element, int size, Expr indices, Target target) {
    return target.supports(permute(new Var(new Type.Vector(element, size), "table"), indices));
  }

  static Apply permute(Expr table, Expr indices) {
    return Apply.of(
        Op.PERMUTE, indices.type().withLane(table.type().lane()), List.of(table, indices));
  }

  /** Reads one register of the table. Without masked loads, the table must have every entry. */
  private static @Nullable Expr piece(
      Stmt.Load load, int start, int size, int entries, boolean bounded, Stage stage) {
    Expr table = load.array();
    Prim element = load.type().lane();
    Expr present = Vectors.firstLanes(Exprs.add(Exprs.length(table), -start), size);
    Var piece = new Var(new Type.Vector(element, size), "table");
    Stmt.Load masked = new Stmt.Load(piece, table, Const.of(start), present, load.line());
    if (stage.target().supports(masked)) {
      stage.before().add(masked);
      return piece;
    }
    if (!bounded) {
      return null;
    }
    stage.require(Exprs.le(Const.of(entries), Exprs.length(table)));
    int first = Math.min(start, entries - 2);
    Window window = new Window(element, Math.min(size, entries - first), stage.target());
    Expr all = Vectors.broadcast(Const.TRUE, window.size());
    List<Expr> vectors = new ArrayList<>();
    for (int vector = 0; vector < window.vectors(); vector++) {
      Const address = Const.of(first + window.start(vector));
      vectors.add(Window.load(table, address, all, load.line(), stage.before()));
    }
    int[] offsets = new int[size];
    for (int k = 0; k < size; k++) {
      offsets[k] = start + k < entries ? start + k - first : -1;
    }
    return window.pick(vectors, offsets);
  }

  /** The low bits of an index choose within a register, and the others choose the register. */
  private static Expr select(List<Expr> pieces, Expr indices) {
    if (pieces.size() == 1) {
      return permute(pieces.get(0), indices);
    }
    int half = Integer.highestOneBit(pieces.size() - 1);
    Expr bit = Vectors.with(Op.AND, indices, (long) half * pieces.get(0).type().lanes());
    return Exprs.select(
        Vectors.with(Op.EQ, bit, 0),
        select(pieces.subList(0, half), indices),
        select(pieces.subList(half, pieces.size()), indices));
  }
}
