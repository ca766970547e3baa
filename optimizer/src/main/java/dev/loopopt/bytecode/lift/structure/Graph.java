package dev.loopopt.bytecode.lift.structure;

import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.FieldRef;
import dev.loopopt.ir.MethodRef;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Stmt.Check.Reason;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The paths through one loop nest and the methods inlined into it, as they are explored. */
public final class Graph {
  /** No larger nest can be compiled in reasonable time, or into a method that HotSpot compiles. */
  private static final int MAX_INSTRUCTIONS = 6000;

  final List<Node> nodes = new ArrayList<>();
  Node current = new Node(0, 0);
  int line;
  private final Map<Var, Stmt> definitions = new HashMap<>();
  private final Map<Var, List<Expr>> sources = new HashMap<>();
  private int instructions;

  public Graph() {
    nodes.add(current);
  }

  /** The line being explored. In another class's code, it is the line of the call. */
  public int line() {
    return line;
  }

  /** Appends a statement without bodies to the path being explored. */
  public void add(Stmt statement) {
    current.statements.add(statement);
    for (Var result : statement.results()) {
      definitions.put(result, statement);
    }
  }

  public void check(Expr condition, Reason reason, String detail) {
    if (condition.equals(Const.FALSE)) {
      throw new DeadEnd(reason, detail, line);
    }
    if (!condition.equals(Const.TRUE)) {
      add(new Stmt.Check(condition, reason, detail, line));
    }
  }

  /** Checks that {@code reference}, of which {@code use} is made, is not null. */
  public void checkNotNull(Expr reference, String use) {
    check(Exprs.notNull(reference), Reason.THROW, "null at " + use);
  }

  /** Assumes that {@code object} is not null, and has exactly this class. */
  public void assumeClass(Expr object, Type.Instance type) {
    Expr holds = Exprs.apply(Op.HAS_CLASS, Prim.BOOL, object, Const.zero(type));
    check(holds, Reason.ASSUMPTION, "an object of class " + type.name().replace('/', '.'));
  }

  public void checkDivisor(Expr divisor) {
    check(Exprs.ne(divisor, Const.zero(divisor.type())), Reason.THROW, "a divisor of zero");
  }

  /** Appends a checked read of an array's element. */
  public Var load(Expr array, Expr index) {
    checkIndex(array, index);
    Type type = Exprs.elementType(array);
    Var result = new Var(type, type instanceof Type.Array ? "row" : "v");
    add(new Stmt.Load(result, array, index, Const.TRUE, line));
    return result;
  }

  /** Appends a checked write of an array's element. */
  public void store(Expr array, Expr index, Operand value) {
    checkIndex(array, index);
    add(new Stmt.Store(array, index, value.as(Exprs.elementType(array)), Const.TRUE, line));
  }

  public void checkIndex(Expr array, Expr index) {
    String name = array instanceof Var named ? named.name() : "an array";
    check(Exprs.inBounds(array, index), Reason.THROW, "the index into " + name);
  }

  /** Appends an unchecked read of a field. */
  public Var read(FieldRef field, @Nullable Expr object) {
    Var result = new Var(field.type(), field.name());
    add(new Stmt.GetField(result, field, object, line));
    return result;
  }

  /** Appends an unchecked call of a method that has a result and takes only its receiver. */
  public Var call(MethodRef method, Expr receiver) {
    Var result = new Var(Objects.requireNonNull(method.result()), method.name());
    add(new Stmt.Call(List.of(result), method, List.of(receiver), line));
    return result;
  }

  /** The statement that gives a variable its value, if one does. */
  public @Nullable Stmt definition(Var variable) {
    return definitions.get(variable);
  }

  /** The values that meet in a variable where paths do; for a loop, only its initial value. */
  public List<Expr> sources(Var variable) {
    return sources.getOrDefault(variable, List.of());
  }

  /** Starts a node, and explores on from there. */
  Node open() {
    current = new Node(nodes.size(), line);
    nodes.add(current);
    return current;
  }

  Node.Edge leave(Expr condition) {
    Node.Edge edge = new Node.Edge(condition);
    current.edges.add(edge);
    current.line = line;
    return edge;
  }

  /** Gives the current node a parameter that takes one value along each edge. */
  Var parameter(int slot, Var variable, List<Node.Edge> edges, List<Expr> values) {
    current.params.add(variable);
    current.slots.add(slot);
    sources.put(variable, values);
    for (int i = 0; i < edges.size(); i++) {
      edges.get(i).args.add(Types.coerce(values.get(i), variable.type()));
    }
    return variable;
  }

  void end(Node node, DeadEnd cause) {
    node.edges.clear();
    node.deadEnd = cause.at(line);
  }

  /** Forgets all that was explored after {@code node}, and goes back there. */
  void backtrack(Node node) {
    nodes.subList(node.index + 1, nodes.size()).clear();
    current = node;
  }

  /** Why the paths that were started after {@code node} end, if any do. */
  @Nullable DeadEnd causeAfter(Node node) {
    DeadEnd cause = null;
    for (Node later : nodes.subList(node.index, nodes.size())) {
      cause = DeadEnd.mostTelling(cause, later.deadEnd);
    }
    return cause;
  }

  void spend(int count) {
    instructions += count;
    if (instructions > MAX_INSTRUCTIONS) {
      throw new Declined(Cause.LIMIT, "over " + MAX_INSTRUCTIONS + " instructions", line);
    }
  }
}
