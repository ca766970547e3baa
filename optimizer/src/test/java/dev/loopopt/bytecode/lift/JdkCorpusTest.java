package dev.loopopt.bytecode.lift;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.bytecode.flow.MethodFlow;
import dev.loopopt.bytecode.flow.NaturalLoop;
import dev.loopopt.bytecode.lift.program.Program;
import dev.loopopt.bytecode.lift.program.StaticProgram;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Verifier;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Lifts the loops of some of the JDK's own packages, which nobody wrote for loopopt. */
class JdkCorpusTest {
  @ParameterizedTest
  @ValueSource(strings = {"java/util", "java/math", "com/sun/crypto/provider"})
  void everyLoopIsValidOrDeclined(String packageName) throws IOException {
    Path folder =
        FileSystems.getFileSystem(URI.create("jrt:/")).getPath("modules/java.base", packageName);
    int lifted = 0;
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        lifted += liftAll(Files.readAllBytes(file));
      }
    }
    assertTrue(lifted > 30, "only " + lifted + " loops were lifted");
  }

  private static int liftAll(byte[] classFile) {
    ClassNode type = Dialect.JAVAC.read(classFile);
    Program program = new StaticProgram(classFile, name -> null);
    int lifted = 0;
    for (MethodNode method : type.methods) {
      if (!MethodFlow.loopsOf(type.name, method).isEmpty()) {
        MethodFlow flow = MethodFlow.of(type.name, method);
        for (NaturalLoop loop : flow.loops()) {
          try {
            Routine routine = Lifter.lift(flow, loop, program);
            Verifier.verify(routine);
            assertEquals(loop.results().size(), routine.body().yields().size());
            lifted++;
          } catch (Declined e) {
            assertNotEquals(Cause.INTERNAL_ERROR, e.reason());
          }
        }
      }
    }
    return lifted;
  }
}
