package dev.loopopt.maven;

import dev.loopopt.options.Option;
import dev.loopopt.options.OptionText;
import java.io.File;
import java.util.List;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** A goal that takes the optimizer's options. Their defaults are those of {@link Option}. */
abstract class OptionsMojo extends LoopoptMojo {
  /** Wildcards for the classes to optimize, such as com.acme.* or com.acme.Grid#step. */
  @Parameter(property = "loopopt.includes")
  private List<String> includes = List.of();

  /** Wildcards for the classes or methods to leave alone. */
  @Parameter(property = "loopopt.excludes")
  private List<String> excludes = List.of();

  /** strict, or relaxed to permit reassociation, fused multiply-add and reciprocals. */
  @Parameter(property = "loopopt.fp")
  private @Nullable String fp;

  /** Passes to force (+name) or disable (-name), joined by colons. */
  @Parameter(property = "loopopt.passes")
  private @Nullable String passes;

  /** auto, or a factor to force: 2, 3 or 4. */
  @Parameter(property = "loopopt.unroll")
  private @Nullable String unroll;

  /** hot, or always to use every kernel whatever it costs, which is for testing. */
  @Parameter(property = "loopopt.compile")
  private @Nullable String compile;

  /** 1 logs the optimized loops, and 2 the missed ones too. */
  @Parameter(property = "loopopt.verbose")
  private @Nullable String verbose;

  /** The file of hot loops, which the agent writes and to which optimize confines itself. */
  @Parameter(property = "loopopt.profile")
  @Nullable File profile;

  /** All but the profile, whose path only the agent needs as text. */
  OptionText optionText() {
    return new OptionText()
        .with(Option.INCLUDES, String.join(":", includes))
        .with(Option.EXCLUDES, String.join(":", excludes))
        .with(Option.FP, fp)
        .with(Option.PASSES, passes)
        .with(Option.UNROLL, unroll)
        .with(Option.COMPILE, compile)
        .with(Option.VERBOSE, verbose);
  }
}
