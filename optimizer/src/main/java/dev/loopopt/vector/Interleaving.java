package dev.loopopt.vector;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Reference;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Widens accesses of a small constant stride, forwards or backwards. Those that touch the fields of
 * one record, such as {@code rgb[3 * i]} and {@code rgb[3 * i + 1]}, form a group, which is read at
 * its first member or written at its last with whole vectors and shuffles.
 */
final class Interleaving {
  static final int MAX_STRIDE = 8;

  private final Stage stage;
  private final Values values;
  private final Accesses accesses;

  /** The group of each access that has been placed in one, in program order. */
  private final Map<Stmt, List<Stmt.Access>> groups = new IdentityHashMap<>();

  Interleaving(Stage stage, Accesses accesses) {
    this.stage = stage;
    this.values = stage.values();
    this.accesses = accesses;
  }

  void widen(Stmt.Access access, int stride, Body body, List<Expr> masks, Builder out) {
    List<Stmt.Access> group = groups.get(access);
    boolean first = group == null;
    if (group == null) {
      group = Math.abs(stride) == 1 ? List.of(access) : group(access, stride, body);
      for (Stmt.Access member : group) {
        groups.put(member, group);
      }
    }
    if (access instanceof Stmt.Store) {
      if (access.index().equals(group.get(group.size() - 1).index())) {
        write(group, stride, masks, out);
      }
    } else if (first) {
      List<List<Expr>> read = read(group, stride, masks, out);
      for (int k = 0; k < group.size(); k++) {
        values.bind(((Stmt.Load) group.get(k)).result(), read.get(k));
      }
    }
  }

  /** The later accesses that can join this one without passing an access to their elements. */
  private List<Stmt.Access> group(Stmt.Access leader, int stride, Body body) {
    List<Stmt.Access> group = new ArrayList<>(List.of(leader));
    List<Stmt.Access> passed = new ArrayList<>();
    boolean stores = leader instanceof Stmt.Store;
    Loop loop = stage.loop();
    boolean passesExits =
        leader instanceof Stmt.Load load
            && Exits.isHarmless(load, loop)
            && !Walk.has(loop.body(), Loop.class);
    long least = 0;
    long most = 0;
    List<Stmt> statements = body.statements();
    for (Stmt later : statements.subList(statements.indexOf(leader) + 1, statements.size())) {
      if (later instanceof Stmt.Break && (!passesExits || Exits.guardsAccesses(later, loop))) {
        break;
      }
      if (later instanceof Stmt.Access access
          && access instanceof Stmt.Store == stores
          && access.array().equals(leader.array())
          && access.when().equals(leader.when())
          && !groups.containsKey(access)
          && accesses.stride(access) == stride
          && distance(leader, access).isConstant()) {
        long offset = distance(leader, access).constant();
        boolean near = Math.max(most, offset) - Math.min(least, offset) < Math.abs(stride);
        if (near && (stores ? apart(access, group, stride) : apart(access, passed, stride))) {
          least = Math.min(least, offset);
          most = Math.max(most, offset);
          group.add(access);
          continue;
        }
      }
      for (Stmt.Access other : Walk.all(later, Stmt.Access.class)) {
        if (stores && !apart(other, group, stride)) {
          return group;
        } else if (other instanceof Stmt.Store) {
          passed.add(other);
        }
      }
    }
    return group;
  }

  private static Polynomial distance(Stmt.Access from, Stmt.Access to) {
    return Polynomial.of(to.index()).minus(Polynomial.of(from.index()));
  }

  private static boolean apart(Stmt.Access access, List<Stmt.Access> others, int stride) {
    for (Stmt.Access other : others) {
      Polynomial distance = distance(other, access);
      if (Reference.mayBeSame(other.array(), access.array())
          && (!distance.isConstant() || distance.constant() % stride == 0)) {
        return false;
      }
    }
    return true;
  }

  /** Where a group's lanes lie among the consecutive elements that one part touches. */
  private final class Layout {
    final Expr array;
    final Prim element;
    final int span;
    final int[][] offsets;
    private final Expr first;
    private final int stride;

    Layout(List<Stmt.Access> group, int stride) {
      Stmt.Access leader = group.get(0);
      int lanes = stage.lanes();
      int[] fields = new int[group.size()];
      int least = 0;
      int most = 0;
      for (int k = 0; k < fields.length; k++) {
        fields[k] = (int) distance(leader, group.get(k)).constant();
        least = Math.min(least, fields[k]);
        most = Math.max(most, fields[k]);
      }
      int lowest = least + Math.min(0, stride * (lanes - 1));
      this.offsets = new int[fields.length][lanes];
      for (int k = 0; k < fields.length; k++) {
        for (int lane = 0; lane < lanes; lane++) {
          offsets[k][lane] = fields[k] + stride * lane - lowest;
        }
      }
      this.array = values.scalar(leader.array());
      this.element = leader.type().lane();
      this.span = Math.abs(stride) * (lanes - 1) + most - least + 1;
      this.first = Exprs.add(values.scalar(leader.index()), lowest);
      this.stride = stride;
    }

    Expr address(int part, int offset) {
      return Exprs.add(first, (long) part * stage.lanes() * stride + offset);
    }

    /** For each of some elements, its position in the members' vectors end to end, or -1. */
    int[] owners(int start, int size) {
      int[] owners = new int[size];
      Arrays.fill(owners, -1);
      for (int k = 0; k < offsets.length; k++) {
        for (int lane = 0; lane < stage.lanes(); lane++) {
          int within = offsets[k][lane] - start;
          if (within >= 0 && within < size) {
            owners[within] = k * stage.lanes() + lane;
          }
        }
      }
      return owners;
    }

    /** The mask of the elements that belong to selected lanes. */
    Expr spread(Expr mask, int[] owners) {
      if (stride == 1) {
        return mask;
      }
      Prim integer = Vectors.integer(element.bits());
      Expr flags;
      if (Vectors.isFull(mask)) {
        flags = Vectors.constant(integer, owners.length, k -> owners[k] < 0 ? 0 : -1);
      } else {
        Type type = mask.type().withLane(integer);
        Expr lanes = Exprs.select(mask, new Const(type, -1), Const.zero(type));
        flags = Vectors.shuffle(lanes, lanes, owners.length, k -> owners[k] % stage.lanes());
      }
      return Vectors.with(Op.LT, flags, 0);
    }
  }

  /** The parts of each member. */
  List<List<Expr>> read(List<Stmt.Access> group, int stride, List<Expr> masks, Builder out) {
    Layout layout = new Layout(group, stride);
    Window window = new Window(layout.element, layout.span, stage.target());
    List<List<Expr>> members = new ArrayList<>();
    for (int k = 0; k < group.size(); k++) {
      members.add(new ArrayList<>());
    }
    for (int part = 0; part < stage.unroll(); part++) {
      List<Expr> vectors = new ArrayList<>();
      for (int vector = 0; vector < window.vectors(); vector++) {
        int start = window.start(vector);
        Expr mask =
            Vectors.isFull(masks.get(part))
                ? Vectors.broadcast(Const.TRUE, window.size())
                : layout.spread(masks.get(part), layout.owners(start, window.size()));
        Expr address = layout.address(part, start);
        vectors.add(Window.load(layout.array, address, mask, group.get(0).line(), out));
      }
      for (int k = 0; k < group.size(); k++) {
        members.get(k).add(window.pick(vectors, layout.offsets[k]));
      }
    }
    return members;
  }

  private void write(List<Stmt.Access> group, int stride, List<Expr> masks, Builder out) {
    Layout layout = new Layout(group, stride);
    int register = stage.target().vectorBytes() / layout.element.bytes();
    int size = Math.min(register, Integer.lowestOneBit(Math.abs(stride)) * stage.lanes());
    for (int part = 0; part < stage.unroll(); part++) {
      List<Expr> members = new ArrayList<>();
      for (Stmt.Access member : group) {
        members.add(values.of(((Stmt.Store) member).value()).get(part));
      }
      for (int start = 0; start < layout.span; start += size) {
        int[] owners = layout.owners(start, size);
        if (Arrays.stream(owners).max().orElse(-1) >= 0) {
          Expr mask = layout.spread(masks.get(part), owners);
          Expr value = Vectors.pick(members, owners);
          out.add(
              new Stmt.Store(
                  layout.array, layout.address(part, start), value, mask, group.get(0).line()));
        }
      }
    }
  }
}
