package dev.loopopt.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.Optimizer;
import dev.loopopt.options.Options;
import dev.loopopt.remark.Cause;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import kotlin.collections.ArraysKt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import programs.Verification;

/** Other people's classes still verify with sites and kernels in them. */
class CorpusIT {
  private static final String VERIFICATION = Verification.class.getName();

  @TempDir private Path folder;

  @Test
  void kotlinsLibraryVerifiesWithSites() throws Exception {
    verifyWithSites(List.of(Launch.origin(ArraysKt.class).toString()));
  }

  /** The property {@code jars} may name more, as a class path. */
  @Thorough
  @Test
  void everyJarOfTheBuildVerifiesWithSites() throws Exception {
    String path =
        System.getProperty("java.class.path") + File.pathSeparator + System.getProperty("jars", "");
    verifyWithSites(
        Arrays.stream(path.split(File.pathSeparator, -1))
            .filter(entry -> entry.endsWith(".jar") && !entry.contains("loopopt"))
            .toList());
  }

  /** The JVM that verifies the rewritten classes also runs on them. */
  @Thorough
  @Test
  void theJdkVerifiesWithBuildTimeKernels() throws Exception {
    Optimizer optimizer = new Optimizer(Options.parse("compile=always"));
    List<String> command = new ArrayList<>(List.of("-Xverify:all", "--add-modules=ALL-SYSTEM"));
    List<String> patches = new ArrayList<>();
    int rewritten = 0;
    for (Path module :
        files(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("modules"), 1)) {
      Path patch = folder.resolve(module.getFileName().toString());
      for (Path file : files(module, Integer.MAX_VALUE)) {
        if (file.toString().endsWith(".class")) {
          rewritten += rewrite(optimizer, file, patch.resolve(module.relativize(file).toString()));
        }
      }
      if (Files.exists(patch)) {
        command.add("--patch-module=" + module.getFileName() + "=" + patch);
        patches.add(patch.toString());
      }
    }
    command.add(VERIFICATION);
    command.addAll(patches);
    Launch.on(Path.of(System.getProperty("java.home")), folder, command.toArray(String[]::new))
        .withoutErrors("WARNING: Using incubator modules")
        .printed(Integer.toString(rewritten));
    System.out.println(rewritten + " classes of the JDK got kernels");
    assertTrue(rewritten > 200);
  }

  private void verifyWithSites(List<String> jars) throws Exception {
    List<String> command = new ArrayList<>(List.of("-XX:TieredStopAtLevel=1", VERIFICATION));
    command.addAll(jars);
    Launch stock = Launch.of(folder, command.toArray(String[]::new));
    assertEquals(0, stock.exitCode(), stock.errors());
    command.addAll(
        0, List.of(Launch.agent("compile=always,excludes=programs.*"), "-Xlog:class+load:loaded"));
    Launch.of(folder, command.toArray(String[]::new)).printed(stock.output()).report();
    long withSites =
        Files.readAllLines(folder.resolve("loaded")).stream()
            .filter(line -> line.contains("$$Loopopt"))
            .count();
    System.out.println(stock.output().strip() + " classes verify, " + withSites + " with sites");
    assertTrue(withSites > 50);
  }

  /** Returns how many classes it wrote. */
  private static int rewrite(Optimizer optimizer, Path from, Path to) throws IOException {
    byte[] original = Files.readAllBytes(from);
    Optimizer.Result result = optimizer.optimize(original);
    assertNull(result.warning(), from.toString());
    result
        .remarks()
        .forEach(r -> assertNotEquals(Cause.INTERNAL_ERROR.code(), r.code(), r.summary()));
    if (result.classFile() == original) {
      return 0;
    }
    Files.createDirectories(to.getParent());
    Files.write(to, result.classFile());
    return 1;
  }

  private static List<Path> files(Path root, int depth) throws IOException {
    try (Stream<Path> files = Files.walk(root, depth)) {
      return files.skip(1).toList();
    }
  }
}
