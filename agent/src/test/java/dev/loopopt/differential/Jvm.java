package dev.loopopt.differential;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import samples.Sample;

/** What a forked JVM printed. */
record Jvm(String output, String errors) {
  /** It takes this many to repay HotSpot's optimizing compiler. */
  private static final int MANY_PROGRAMS = 1000;

  private static final List<String> FLAGS =
      List.of(
          "-XX:+UseSerialGC",
          // The interpreter's fused load from a char[] throws without the usual message.
          "-XX:-RewriteFrequentPairs",
          "-Xmx3g",
          "-XX:-OmitStackTraceInFastThrow",
          "-XX:-CreateCoredumpOnCrash",
          "-XX:+DisplayVMOutputToStderr",
          "-ea");

  /** Runs a class of these tests or of the samples in a folder, which is on the class path. */
  static Jvm run(Path jdk, Path folder, List<String> flags, Class<?> main, List<String> arguments) {
    try {
      List<String> command = new ArrayList<>(List.of(jdk.resolve("bin/java").toString()));
      command.addAll(FLAGS);
      command.add(arguments.size() < MANY_PROGRAMS ? "-XX:TieredStopAtLevel=1" : "-Xmn1g");
      command.addAll(flags);
      command.addAll(
          List.of(
              "-cp",
              String.join(File.pathSeparator, ".", origin(Jvm.class), origin(Sample.class)),
              main.getName()));
      command.addAll(arguments);
      Path output = Files.createTempFile(folder, "jvm", ".out");
      Path errors = Files.createTempFile(folder, "jvm", ".err");
      Process process =
          new ProcessBuilder(command)
              .directory(folder.toFile())
              .redirectOutput(output.toFile())
              .redirectError(errors.toFile())
              .start();
      if (!process.waitFor(10L + arguments.size(), TimeUnit.MINUTES)) {
        process.destroyForcibly().waitFor();
      }
      Jvm jvm = new Jvm(Files.readString(output), Files.readString(errors));
      Files.delete(output);
      Files.delete(errors);
      return jvm;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException | URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String origin(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
  }
}
