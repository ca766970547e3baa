package dev.loopopt.transform;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.loopopt.analysis.Facts;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Interpreter;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Verifier;
import dev.loopopt.ir.text.Printer;
import dev.loopopt.options.Options;
import dev.loopopt.options.Pass;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Transforms a routine, records the guards that this needs, and compares it with the original. */
final class Trial implements Facts {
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
          case "edge-tests" -> EdgeTests.run(body, this);
          case "share" -> Share.run(body, false);
          case "share hoisting" -> Share.run(body, true);
          default -> loopPass(command.split(" ", -1));
        };
    Verifier.verify(original.with(body));
    return body != before;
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
  public boolean assume(Expr condition, String purpose) {
    return isInvariant(condition) && observed(condition).orElse(1) != 0 && guards.add(condition);
  }
}
