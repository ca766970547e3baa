package dev.loopopt.bytecode.inplace;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.bytecode.Variant;
import dev.loopopt.bytecode.emit.ClassFile;
import dev.loopopt.options.Options;
import dev.loopopt.remark.Remark;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.objectweb.asm.tree.MethodInsnNode;

class InPlaceTest {
  private static final List<byte[]> ORIGINALS = new ArrayList<>();

  @BeforeAll
  static void compile(@TempDir Path folder) throws IOException {
    for (Variant variant : Variant.values()) {
      ORIGINALS.add(variant.of(CallingLoops.class));
    }
    // ecj puts a loop's test after its body.
    String name = CallingLoops.class.getName().replace('.', '/');
    String[] arguments = {
      "-17", "-g", "-nowarn", "-proc:none", "-d", "" + folder, "src/test/java/" + name + ".java"
    };
    StringWriter log = new StringWriter();
    PrintWriter out = new PrintWriter(log);
    assertTrue(BatchCompiler.compile(arguments, out, out, null), log::toString);
    ORIGINALS.add(Files.readAllBytes(folder.resolve(name + ".class")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          unroll=2                  | unroll     | counted constant exits handlers messages nested wraps
          unroll=3                  | unroll     | counted constant exits handlers messages nested wraps
          passes=+unroll            | unroll     | counted constant exits handlers messages nested wraps
          passes=+hoist             | hoist      | counted constant exits handlers messages nested
          passes=+unswitch          | unswitch   | counted constant exits nested wraps
          passes=+count-down        | count-down | counted constant exits messages
          passes=+peel              | peel       | counted constant exits messages
          passes=+invert            | invert     | counted
          passes=+rotate            | rotate     | wraps
          passes=+hoist:+unswitch:+unroll:+count-down | unroll | counted constant exits handlers nested
          """)
  void behavesAsTheOriginal(String options, String pass, String methods) {
    for (byte[] original : ORIGINALS) {
      List<Remark> remarks = new ArrayList<>();
      byte[] rewritten = InPlace.rewrite(original, Options.parse(options), remarks::add);
      for (String method : methods.split(" ", -1)) {
        assertTrue(
            remarks.stream().anyMatch(r -> r.method().equals(method) && r.passes().contains(pass)),
            () -> method + " in " + remarks.stream().map(Remark::summary).toList());
      }
      Class<?> before = Variant.define(original, Map.of());
      Class<?> after = Variant.define(rewritten, Map.of());
      for (Method method : before.getDeclaredMethods()) {
        for (int seed = 0; seed < 60 && method.getParameterCount() == 4; seed++) {
          assertEquals(
              Variant.observe(before, method.getName(), arguments(seed)),
              Variant.observe(after, method.getName(), arguments(seed)),
              ORIGINALS.indexOf(original) + " " + method.getName() + " " + seed);
        }
      }
    }
  }

  @Test
  void unrollsAConstantCountByAFactorThatDividesIt() {
    byte[] original = Variant.AS_COMPILED.of(CallingLoops.class);
    byte[] rewritten = InPlace.rewrite(original, Options.parse("passes=+unroll"), remark -> {});
    assertEquals(1 + 3, calls(rewritten, "constant"), "the original, and no remainder loop");
    assertEquals(1 + 4 + 1, calls(rewritten, "counted"));
  }

  @Test
  void leavesALoopWhoseMessagesWouldChange() {
    List<Remark> remarks = new ArrayList<>();
    Options options = Options.parse("unroll=2,includes=*#writesParameter");
    byte[] original = Variant.WITHOUT_DEBUG.of(CallingLoops.class);
    assertSame(original, InPlace.rewrite(original, options, remarks::add));
    assertEquals(List.of(Remark.Kind.MISSED), remarks.stream().map(Remark::kind).toList());
  }

  @Test
  void doesNothingUnlessForced() {
    assertFalse(InPlace.isRequested(Options.defaults()));
  }

  private static long calls(byte[] classFile, String method) {
    return new ClassFile(classFile)
        .node().methods.stream()
            .filter(candidate -> candidate.name.equals(method))
            .flatMap(found -> Arrays.stream(found.instructions.toArray()))
            .filter(node -> node instanceof MethodInsnNode call && call.name.equals("note"))
            .count();
  }

  private static Object[] arguments(int seed) {
    Random random = new Random(seed * 7919L);
    int[][] rows = new int[3 + random.nextInt(9)][];
    for (int i = 0; i < rows.length; i++) {
      rows[i] =
          random.nextInt(9) == 0 ? null : random.ints(1 + random.nextInt(6), -2, 15).toArray();
    }
    int n = random.nextInt(12);
    return new Object[] {new ArrayList<>(), seed % 20 == 0 ? null : rows, n, random.nextBoolean()};
  }
}
