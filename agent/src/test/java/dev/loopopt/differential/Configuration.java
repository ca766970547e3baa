package dev.loopopt.differential;

import dev.loopopt.differential.driver.SimulatedBackend;
import dev.loopopt.differential.generator.Dice;
import dev.loopopt.differential.generator.Program;
import dev.loopopt.options.Pass;
import dev.loopopt.x86.machine.Features;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** A back end, a set of passes and a JDK under test. */
enum Configuration {
  BYTECODE,
  /** On the JDK that runs Maven, which may be as old as 17. */
  OTHER_JDK,
  /** With the widest vectors that the processor has. */
  NATIVE,
  AVX2,
  /** Native routines for each instruction set in turn, run by a {@link SimulatedBackend}. */
  SIMULATED,
  ORDER_PRESERVING,
  REORDERING,
  /** Forces each pass in turn, and disables all others that it can do without. */
  ALONE,
  /** Forces some passes and disables others, as the seed decides. */
  MIXED,
  /** Rewrites the class files, and runs them without the agent. */
  BUILD_TIME;

  private static final int MAX_ATTEMPTS = 1 << 20;

  /** Seeds from one multiple of this to the next get the same options, and so share a JVM. */
  int seedsPerJvm() {
    return switch (this) {
      case ALONE, MIXED -> 25;
      case SIMULATED -> 100;
      default -> 10_000;
    };
  }

  Program program(long seed) {
    Program program = Program.generate(seed);
    Pattern wanted =
        Pattern.compile(this == ALONE && seed % 3 == 0 ? rareTrigger(passOf(seed)) : "");
    for (int attempt = 0; !wanted.matcher(program.body().text()).find(); attempt++) {
      if (attempt == MAX_ATTEMPTS) {
        throw new IllegalStateException("no template writes " + wanted);
      }
      Program found = Program.generate(seed * MAX_ATTEMPTS + attempt);
      program = new Program(seed, found.extent(), found.body());
    }
    return this == SIMULATED ? program.withSmallInputs() : program;
  }

  private Pass passOf(long seed) {
    return Pass.values()[(int) (seed / seedsPerJvm() % Pass.values().length)];
  }

  /**
   * A pattern for a loop that the pass needs, where chance would seldom write one in a single
   * batch.
   */
  private static String rareTrigger(Pass pass) {
    return switch (pass) {
      case ROTATE -> "r >>>= 4";
      case EVALUATE -> "c \\*= k";
      case TAIL_RECURSION -> "fold\\(";
      case DIVIDE_BY_MULTIPLYING -> "/ divisor";
      case INTRINSICS -> "\\) \\{\\w+\\[i] = \\w+\\[i \\+ offset0];}}$";
      case CLOSED_FORM -> "\\) \\{intAcc0 \\+= \\(i\\) \\* \\(i\\)";
      case FUSE -> "\\+ 1;} for \\(int j";
      case INTERCHANGE -> "^for \\(int j";
      case SKEW -> "Rows2\\[i - 1]\\[j \\+ 1].*Rows2\\[i]\\[j - 1]";
      default -> "";
    };
  }

  Path jdk() {
    String own = System.getProperty("java.home");
    return Path.of(this == OTHER_JDK ? System.getProperty("loopopt.otherJdk", own) : own);
  }

  String options(long seed) {
    return switch (this) {
      case BYTECODE -> "native=off";
      case OTHER_JDK -> "native=off,passes=+distribute:+interchange:+jam";
      case NATIVE, AVX2, SIMULATED -> "native=on";
      case ORDER_PRESERVING -> "native=off,passes=+hoist:+unswitch:+unroll:+count-down";
      case REORDERING ->
          "native=on,passes=+distribute:+interchange:+jam:+tile:+pack:+skew:+vectorize:+prefetch";
      case ALONE -> alone(passOf(seed));
      case MIXED -> mixedOptions(new Dice(seed / seedsPerJvm()));
      case BUILD_TIME -> seed % 2 == 0 ? "native=off" : mixedOptions(new Dice(seed));
    };
  }

  private static String alone(Pass forced) {
    // Reordering needs hoisted rows, and some moves take two passes.
    Set<Pass> needed =
        switch (forced) {
          case SKEW -> Set.of(Pass.HOIST, Pass.JAM);
          case TILE, PACK -> Set.of(Pass.HOIST, Pass.TILE, Pass.PACK);
          case PREFETCH -> Set.of(Pass.HOIST, Pass.VECTORIZE);
          default -> Set.of(Pass.HOIST);
        };
    List<String> passes = new ArrayList<>(List.of("+" + forced.label()));
    for (Pass pass : Pass.values()) {
      if (pass != forced && !needed.contains(pass)) {
        passes.add("-" + pass.label());
      }
    }
    int threads = forced == Pass.PARALLELIZE ? 2 : 1;
    return "native=on,threads=%d,passes=%s".formatted(threads, String.join(":", passes));
  }

  private static String mixedOptions(Dice dice) {
    List<String> passes = new ArrayList<>();
    Pass certain = dice.oneOf(Pass.values());
    for (Pass pass : Pass.values()) {
      if (pass == certain || dice.percent(30)) {
        passes.add((pass == certain || dice.percent(70) ? "+" : "-") + pass.label());
      }
    }
    return "native=%s,unroll=%s,threads=%d,passes=%s"
        .formatted(
            dice.oneOf("on", "on", "off"),
            dice.oneOf("auto", "auto", "auto", "2", "3", "4"),
            dice.between(1, 2),
            String.join(":", passes));
  }

  /** The flags that make the agent compile every loop of a package. */
  List<String> flags(String packageName, Path report, long seed) {
    List<String> flags = new ArrayList<>(List.of("--enable-native-access=ALL-UNNAMED"));
    if (this == AVX2) {
      flags.addAll(List.of("-XX:+IgnoreUnrecognizedVMOptions", "-XX:UseAVX=2"));
    }
    if (this == OTHER_JDK) {
      // A shape that crashes the optimizing compiler shows only if the kernel gets that far.
      flags.add("-XX:CompileCommand=CompileThresholdScaling,*emit.Kernel*::*,0.1");
    }
    if (this == SIMULATED) {
      List<Features> sets = List.of(Features.AVX512_EXTENDED, Features.AVX512, Features.AVX2);
      flags.add("-Dfeatures=" + sets.get((int) (seed / seedsPerJvm() % sets.size())));
    }
    flags.add(
        "-javaagent:%s=compile=always,includes=%s.*,report=%s,%s"
            .formatted(System.getProperty("loopopt.jar"), packageName, report, options(seed)));
    return flags;
  }
}
