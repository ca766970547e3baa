package dev.loopopt.bytecode.lift;

import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.loopopt.bytecode.flow.MethodFlow;
import dev.loopopt.bytecode.flow.NaturalLoop;
import dev.loopopt.bytecode.lift.program.Program;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Interpreter;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Members;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Stmt.Check.Reason;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Verifier;
import dev.loopopt.remark.Declined;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One loop of a {@link Subject}: lifts it at the first visit, and counts what became of it. */
final class InterpretedSite {
  private final MethodFlow flow;
  private final NaturalLoop loop;
  private List<@Nullable Object> arguments = List.of();
  private @Nullable Routine lifted;
  private @Nullable Declined declined;
  private int visits;
  private int iterations;

  InterpretedSite(MethodFlow flow, NaturalLoop loop) {
    this.flow = flow;
    this.loop = loop;
  }

  /** A check may fail after a store, so a first run finds how many iterations complete. */
  List<@Nullable Object> visit(
      Class<?> host, List<@Nullable Object> values, Supplier<Program> program, Members members) {
    arguments = values;
    if (visits++ == 0) {
      try {
        lifted = Lifter.lift(flow, loop, program.get());
        Verifier.verify(lifted);
      } catch (Declined e) {
        declined = e;
      }
    }
    List<@Nullable Object> results = new ArrayList<>();
    if (lifted == null) {
      loop.results().forEach(local -> results.add(values.get(loop.parameters().indexOf(local))));
      return results;
    }
    List<@Nullable Object> roots = new ArrayList<>(values);
    roots.add(host);
    Memory before = new Memory(roots);
    List<@Nullable Object> trial = Interpreter.run(limited(Integer.MAX_VALUE), values, members);
    int completed = (Integer) Objects.requireNonNull(trial.get(loop.results().size()));
    before.restore();
    iterations += completed;
    return Interpreter.run(limited(completed), values, members);
  }

  /** The routine with a count of iterations as its last result. */
  private Routine limited(int limit) {
    Loop root = root();
    assertFalse(root.hasBreak() || root.isCounted());
    Var count = new Var(Prim.INT, "count");
    Builder body = new Builder();
    body.add(new Stmt.Check(Exprs.lt(count, Const.of(limit)), Reason.EXIT, "the limit", 0));
    List<Expr> next = append(body.addAll(root.body()), Exprs.add(count, 1));
    Loop counting =
        new Loop(
            append(root.results(), count.fresh()),
            null,
            append(root.carried(), count),
            append(root.inits(), Const.of(0)),
            body.build(next),
            0);
    return lifted().with(Body.of(counting));
  }

  private static <T> List<T> append(List<T> list, T last) {
    List<T> longer = new ArrayList<>(list);
    longer.add(last);
    return longer;
  }

  boolean isOutermostIn(String method) {
    return flow.method().name.equals(method)
        && flow.loops().stream()
            .noneMatch(other -> other.ordinal() != loop.ordinal() && other.contains(loop.head()));
  }

  Routine lifted() {
    if (lifted == null) {
      throw new AssertionError("not lifted", declined);
    }
    return lifted;
  }

  Loop root() {
    return (Loop) lifted().body().statements().get(0);
  }

  Declined declined() {
    return Objects.requireNonNull(declined, "not declined");
  }

  List<@Nullable Object> arguments() {
    return arguments;
  }

  /** How often the original code reached the header: once, if it ran only the last iteration. */
  int visits() {
    return visits;
  }

  /** The iterations that the lifted loop completed. */
  int iterations() {
    return iterations;
  }
}
