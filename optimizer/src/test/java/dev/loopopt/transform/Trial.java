package dev.loopopt.transform;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Interpreter;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Verifier;
import dev.loopopt.ir.text.Printer;
import dev.loopopt.options.Options;
import dev.loopopt.options.Pass;
import dev.loopopt.remark.Declined;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Transforms a routine, records the guards that this needs, and compares it with the original. */
final class Trial implements Entry {
  static final List<Pipeline.Step> STEPS =
      Stream.concat(Pipeline.ENABLING.stream(), Pipeline.FINISHING.stream()).toList();

  private final Routine original;
  private final Interpreter seen = new Interpreter(null);
  private final List<Expr> guards = new ArrayList<>();
  private Body body;

  Trial(Routine original) {
    this.original = original;
    this.body = original.body();
  }

  /** Lets the passes see these arguments, as they do under the agent. */
  Trial seeing(List<Object> arguments) {
    seen.bind(original.params(), arguments);
    return this;
  }

  /**
   * Runs a clean-up pass, or a loop pass by its label: {@code +label} forces it, and {@code
   * unroll=3} and {@code fp=relaxed} may follow. Returns whether it changed anything.
   */
  boolean apply(String command) {
    Body before = body;
    body =
        switch (command) {
          case "simplify" -> Simplify.run(body, Aliasing.ANY);
          case "simplify distinct" -> Simplify.run(body, Aliasing.DISTINCT);
          case "if-convert" -> IfConvert.run(body);
          case "fold-choices" -> FoldChoices.run(body);
          case "edge-tests" -> EdgeTests.run(body, this);
          case "share" -> Share.run(body, false);
          case "share hoisting" -> Share.run(body, true);
          case "distribute" -> reordered((loop, scope) -> Distribute.fully(loop, scope, this));
          case "interchange" -> reordered((loop, scope) -> Interchange.sink(loop, scope, this));
          case "jam" -> reordered((loop, scope) -> Jam.run(loop, 2, scope, group -> group));
          case "skew" ->
              reordered((loop, scope) -> Jam.run(loop, 2, scope, group -> Skew.by(group, 1)));
          case "scalar-replace" -> reordered(ScalarReplace::in);
          case "tile" ->
              reordered(
                  (loop, scope) -> Tile.inner(loop, 4, scope, (nest, tile, at) -> Body.of(nest)));
          case "blocks" -> reordered((loop, scope) -> Blocks.run(loop, scope, this));
          case "forward-copies" ->
              reordered((loop, scope) -> Body.of(ForwardCopies.run(loop, scope)));
          case "settle" -> reordered(Settle::run);
          case "modular-hash" -> reordered((loop, scope) -> ModularHash.apply(loop));
          case "regroup" -> reordered((loop, scope) -> Regroup.apply(loop));
          case "branch-free" ->
              reordered((loop, scope) -> Body.of(new BranchFree(this).apply(loop, test -> true)));
          default -> loopPass(command.split(" ", -1));
        };
    Verifier.verify(original.with(body));
    return body != before;
  }

  /** Rewrites the outermost loops as the scheduler would. A refusal changes nothing. */
  private Body reordered(BiFunction<Loop, Scope, Body> move) {
    try {
      return Simplify.run(Loops.each(body, Scope.top(this), move), Aliasing.DISTINCT);
    } catch (Declined illegal) {
      return body;
    }
  }

  private Body loopPass(String[] words) {
    String label = words[0].replace("+", "");
    Pipeline.Step step =
        STEPS.stream().filter(known -> known.pass().label().equals(label)).findAny().orElseThrow();
    Pass pass = step.pass();
    String text = String.join(",", words).replace(words[0], "");
    Options options =
        Options.parse(words[0].startsWith("+") ? "passes=+" + pass.label() + text : text);
    return new Pipeline(options, (name, result) -> {})
        .run(List.of(step), body, Scope.top(this))
        .body();
  }

  String text() {
    return Printer.print(original.with(body));
  }

  /** Returns false, without comparing, if a guard fails. {@code arguments} gives fresh copies. */
  boolean assertSameBehaviour(Supplier<List<Object>> arguments) {
    Interpreter guarding = new Interpreter(null).bind(original.params(), arguments.get());
    if (!guards.stream().allMatch(guarding::holds)) {
      return false;
    }
    assertArrayEquals(
        outcome(original.body(), arguments.get()),
        outcome(body, arguments.get()),
        () -> Printer.print(original) + "became\n" + text() + "on " + arguments.get());
    return true;
  }

  private Object[] outcome(Body code, List<Object> arguments) {
    Interpreter interpreter = new Interpreter(new Probe()).limit(1_000_000);
    Object[] results = interpreter.bind(original.params(), arguments).run(code).toArray();
    Object[] state =
        arguments.stream()
            .map(value -> value instanceof Probe probe ? probe.state() : value)
            .toArray();
    return new Object[] {results, state};
  }

  @Override
  public boolean isInvariant(Expr value) {
    return original.params().containsAll(value.vars());
  }

  @Override
  public OptionalLong observed(Expr invariant) {
    return seen.canEvaluate(invariant)
        ? OptionalLong.of(seen.bits(invariant))
        : OptionalLong.empty();
  }

  @Override
  public Expr lengthOf(Expr array) {
    return Exprs.length(array);
  }

  @Override
  public Expr compute(Stmt statement) {
    throw new UnsupportedOperationException("a trial has no code in front of its loop");
  }

  @Override
  public Expr scratch(Prim element, Polynomial length) {
    throw new UnsupportedOperationException("a trial has no scratch arrays");
  }

  @Override
  public Expr scratchRows(Prim element, Polynomial count, Expr width) {
    return scratch(element, count);
  }

  @Override
  public Expr flattened(Expr matrix) {
    return scratch(Prim.INT, Polynomial.ZERO);
  }

  @Override
  public boolean assume(Expr condition, String purpose) {
    return isInvariant(condition) && observed(condition).orElse(1) != 0 && guards.add(condition);
  }
}
