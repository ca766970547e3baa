package dev.loopopt.x86.selection;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Callee;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.profile.Behaviour;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.x86.machine.Bank;
import dev.loopopt.x86.machine.Features;
import dev.loopopt.x86.machine.Instruction;
import dev.loopopt.x86.machine.Opcode;
import dev.loopopt.x86.machine.Register;
import dev.loopopt.x86.machine.Signature;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Selects the instructions for a routine, statement by statement. */
public final class Selector {
  private static final List<Integer> ARGUMENT_REGISTERS =
      List.of(Register.RDI, Register.RSI, Register.RDX, Register.RCX, 8, 9);

  /** What weighs the body of a loop that no profile knows. */
  private static final double USUAL_TRIPS = 10;

  private final Behaviour behaviour;
  private final Values values;
  private final Addresses addresses;
  private final Accesses accesses;
  private List<Var> loopResults = List.of();
  private int depth;

  private Selector(Features features, Routine routine, Behaviour behaviour) {
    this.behaviour = behaviour;
    values = new Values(features);
    addresses = new Addresses(values, routine);
    accesses = new Accesses(values);
  }

  /** The routine on virtual registers, called as its {@link Signature} says. */
  public static List<Instruction> select(Routine routine, Features features, Behaviour behaviour) {
    Selector selector = new Selector(features, routine, behaviour);
    Map<Node, Register> arriving = selector.bindParameters(routine);
    Body body = Walk.has(routine.body(), Stmt.Let.class) ? unpin(routine.body()) : routine.body();
    if (!features.includes(Features.AVX512)) {
      body = MaskedStores.avoid(body);
    }
    List<Step> steps = selector.steps(body);
    Expr result = body.yields().isEmpty() ? Const.of(0) : body.yields().get(0);
    Node bits = selector.values.moves.toGeneral(selector.values.of(result), result.type().lane());
    return Scheduler.schedule(arriving, new Step.Sequence(steps, List.of(bits)));
  }

  /** The scheduler places expressions itself, and patterns must see through names. */
  private static Body unpin(Body body) {
    return Cloner.droppingLets().body(body);
  }

  /** Returns the arguments that arrive in registers. */
  private Map<Node, Register> bindParameters(Routine routine) {
    Signature signature = Signature.of(routine);
    Map<Node, Register> arriving = new LinkedHashMap<>();
    for (Var param : routine.params()) {
      int position = signature.position(param);
      Node bits;
      if (position < ARGUMENT_REGISTERS.size()) {
        bits = new Node(Node.Kind.VARIABLE, Bank.GENERAL, 8, 0);
        arriving.put(bits, Register.fixed(ARGUMENT_REGISTERS.get(position)));
      } else {
        bits = Graph.argument(position - ARGUMENT_REGISTERS.size());
      }
      values.scalars.markExtended(bits);
      Type type = param.type();
      if (type == Prim.UBYTE) {
        bits = values.scalars.wrap(bits, Prim.UBYTE);
      }
      boolean general = Graph.bank(type) == Bank.GENERAL;
      values.bind(param, general ? bits : values.moves.toVector(bits, type.lane()));
    }
    return arriving;
  }

  private List<Step> steps(Body body) {
    List<Step> steps = new ArrayList<>();
    for (Stmt statement : body.statements()) {
      steps.add(step(statement));
    }
    return steps;
  }

  private Step step(Stmt statement) {
    if (statement instanceof Stmt.Access access) {
      return access(access);
    } else if (statement instanceof Stmt.If branch) {
      return branch(branch);
    } else if (statement instanceof Loop loop) {
      return loop(loop);
    } else if (statement instanceof Stmt.Break exit) {
      Condition condition = values.conditions.of(exit.condition());
      return new Step.Exit(condition, values.assigned(loopResults, exit.values()));
    } else if (statement instanceof Stmt.Call call && call.callee() instanceof Callee.Prefetch) {
      return prefetch(call.args().get(0), call.args().get(1));
    }
    String kind = statement.getClass().getSimpleName();
    throw new Declined(Cause.UNSUPPORTED, "a " + kind + " in machine code", statement.line());
  }

  private Step access(Stmt.Access access) {
    if (access.when().type() == Prim.BOOL && !Accesses.isUnmasked(access)) {
      return branch(asBranch(access));
    }
    Node node = accesses.select(access, addresses.of(access), depth);
    if (access instanceof Stmt.Load load) {
      values.bind(load.result(), accesses.loaded(load, node));
    }
    return new Step.Access(node);
  }

  private Step prefetch(Expr array, Expr index) {
    Var element = new Var(Exprs.elementType(array), "ahead");
    Node address = addresses.of(new Stmt.Load(element, array, index, Const.TRUE, 0));
    return new Step.Access(Graph.access(Opcode.PREFETCHT0, 4, depth, null, address));
  }

  private static Stmt.If asBranch(Stmt.Access access) {
    Expr array = access.array();
    Stmt plain;
    List<Expr> skipped = List.of();
    if (access instanceof Stmt.Store store) {
      plain = new Stmt.Store(array, store.index(), store.value(), Const.TRUE, store.line());
    } else {
      Var loaded = access.results().get(0).fresh();
      plain = new Stmt.Load(loaded, array, access.index(), Const.TRUE, access.line());
      skipped = List.of(Const.zero(access.type()));
    }
    return new Stmt.If(access.results(), access.when(), Body.of(plain), Body.yielding(skipped), 0);
  }

  private Step branch(Stmt.If branch) {
    Condition condition = values.conditions.of(branch.condition());
    List<Step> then = steps(branch.then());
    List<Step> otherwise = steps(branch.otherwise());
    List<Expr> thenYields = branch.then().yields();
    List<Expr> otherYields = branch.otherwise().yields();
    List<Var> results = branch.results();
    return new Step.Branch(
        values.declare(results, thenYields, otherYields, depth),
        condition,
        new Step.Sequence(then, values.assigned(results, thenYields)),
        new Step.Sequence(otherwise, values.assigned(results, otherYields)),
        behaviour.bias().getOrDefault(branch.line(), Behaviour.EVEN).floatValue());
  }

  private Step loop(Loop loop) {
    List<Var> carried = loop.carried();
    List<Expr> yields = loop.body().yields();
    List<Node> variables = values.declare(carried, yields, loop.inits(), depth + 1);
    List<Node> results = values.declare(loop.results(), carried, carried, depth);
    List<Node> inits = values.assigned(carried, loop.inits());
    boolean innermost = !Walk.has(loop.body(), Loop.class);
    Counter counter =
        loop.isCounted() ? addresses.count(loop.counted(), depth + 1, innermost) : null;

    List<Var> outerResults = loopResults;
    loopResults = loop.results();
    depth++;
    List<Step> steps = steps(loop.body());
    depth--;
    loopResults = outerResults;

    List<Node> next = values.assigned(carried, yields);
    if (counter != null) {
      counter.addTo(variables, inits, next);
    }
    Condition test = counter == null ? null : counter.test();
    // Tiles, vector loops and remainders share a line, so the count only ranks source loops.
    float trips =
        Math.clamp(behaviour.trips().getOrDefault(loop.line(), USUAL_TRIPS).floatValue(), 2, 1000);
    return new Step.Repeat(
        results, variables, inits, test, new Step.Sequence(steps, next), innermost, trips);
  }
}
