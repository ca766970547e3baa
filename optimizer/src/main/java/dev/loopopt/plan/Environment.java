package dev.loopopt.plan;

import dev.loopopt.ir.Members;
import dev.loopopt.ir.Routine;
import dev.loopopt.options.Options;
import dev.loopopt.profile.Behaviour;
import dev.loopopt.vector.Target;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where and for whom a loop is planned.
 *
 * @param target the machine-code back end, or null for bytecode kernels alone
 * @param live the values seen at the site, or null at build time, where a kernel must also do
 *     without loopopt's own classes
 * @param trace told the name and the result of each stage
 * @param profiled what an earlier run measured, for lack of live values
 */
public record Environment(
    Options options,
    @Nullable Target target,
    @Nullable Live live,
    BiConsumer<String, Routine> trace,
    Behaviour profiled) {
  public Environment(
      Options options,
      @Nullable Target target,
      @Nullable Live live,
      BiConsumer<String, Routine> trace) {
    this(options, target, live, trace, Behaviour.UNKNOWN);
  }

  /**
   * The lifted routine's arguments at one visit, boxed, and the way to their fields.
   *
   * @param profile if given, the nest's behaviour is measured, planned with, and passed to it
   */
  public record Live(
      List<@Nullable Object> arguments, Members members, @Nullable Consumer<Behaviour> profile) {
    public Live(List<@Nullable Object> arguments, Members members) {
      this(arguments, members, null);
    }
  }
}
