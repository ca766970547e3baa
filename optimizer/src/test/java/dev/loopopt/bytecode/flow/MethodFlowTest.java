package dev.loopopt.bytecode.flow;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.loopopt.bytecode.lift.Dialect;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

class MethodFlowTest {
  private static final String SOURCE =
      """
      class Sample {
        static int nest(double[][] rows, String unused, int inHandler) {
          int after = 1, dead;
          long[] best = null;
          try {
            for (int i = 0; i < rows.length; i++) {
              inHandler = i;
              dead = i;
              do { best = best == null ? new long[1] : best; } while (--dead > 0);
            }
          } catch (RuntimeException e) {
            return inHandler;
          }
          return after;
        }

        Sample(int n) {
          this(switch (n) { default -> { while (n > 9) n--; yield ""; } });
        }

        Sample(String text) {
          for (Number n = 1; n.intValue() < hashCode(); ) n = Long.valueOf(n.longValue() + 1);
        }
      }
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"JAVAC", "ECJ"})
  void parametersAreLiveAndUsed(Dialect compiler) throws IOException {
    byte[] classFile = compile(compiler);
    for (Dialect reader : List.of(compiler, Dialect.FRAMELESS)) {
      List<NaturalLoop> loops = new ArrayList<>(loops(reader.read(classFile), "([[D"));
      loops.sort(Comparator.comparing(NaturalLoop::innermost));
      assertEquals(List.of(6, 9), loops.stream().map(NaturalLoop::line).toList());
      NaturalLoop outer = loops.get(0);
      assertEquals("rows [[D, inHandler I, best [J, i I", describe(outer.parameters()));
      assertEquals("inHandler I, best [J, i I", describe(outer.results()));
      assertEquals("dead I, best [J", describe(loops.get(1).parameters()));
      assertEquals(compiler == Dialect.ECJ, outer.entries().get(0).jumps());
      assertEquals(compiler == Dialect.JAVAC, outer.backEdges().get(0).jumps());
      assertNull(outer.refusal());
    }
  }

  @Test
  void constructorsMayHaveLoopsOnlyAfterTheirFirstCall() throws IOException {
    byte[] classFile = compile(Dialect.JAVAC);
    assertNull(loops(Dialect.JAVAC.read(classFile), "(Ljava/lang/String;").get(0).refusal());
    for (Dialect reader : List.of(Dialect.JAVAC, Dialect.FRAMELESS)) {
      assertEquals(
          "operands on the stack at the loop's header",
          loops(reader.read(classFile), "(I").get(0).refusal());
    }
  }

  @Test
  void aResultNeedsItsExactType() throws IOException {
    ClassNode frameless = Dialect.FRAMELESS.read(compile(Dialect.JAVAC));
    assertEquals("the unknown type of n", loops(frameless, "(Ljava/lang/String;").get(0).refusal());
  }

  @Test
  void aLoopBeforeTheSuperConstructorIsRefused() {
    MethodNode method = new MethodNode(0, "<init>", "(I)V", null, null);
    Label head = new Label();
    method.visitLabel(head);
    jumpIfZero(method, head);
    assertEquals(List.of("an object whose constructor has not run"), refusals(method));
  }

  @Test
  void aLoopInsideACycleWithTwoEntriesIsStillFound() {
    MethodNode method = new MethodNode(0, "m", "(I)V", null, null);
    Label first = new Label();
    Label second = new Label();
    Label inner = new Label();
    jumpIfZero(method, second);
    method.visitLabel(first);
    method.visitInsn(Opcodes.NOP);
    method.visitLabel(inner);
    jumpIfZero(method, inner);
    method.visitLabel(second);
    jumpIfZero(method, first);
    assertEquals(Arrays.asList(null, "a cycle with several entries"), refusals(method));
  }

  @Test
  void subroutinesAreRefused() {
    MethodNode method = new MethodNode(0, "m", "(I)V", null, null);
    Label head = new Label();
    Label subroutine = new Label();
    method.visitLabel(head);
    method.visitJumpInsn(Opcodes.JSR, subroutine);
    method.visitJumpInsn(Opcodes.GOTO, head);
    method.visitLabel(subroutine);
    method.visitVarInsn(Opcodes.ASTORE, 2);
    method.visitVarInsn(Opcodes.RET, 2);
    assertEquals(List.of("a jsr instruction in the method"), refusals(method));
  }

  private byte[] compile(Dialect dialect) throws IOException {
    return dialect.compile("Sample", SOURCE, folder).get("Sample");
  }

  private static List<NaturalLoop> loops(ClassNode type, String descriptorStart) {
    MethodNode method =
        type.methods.stream()
            .filter(m -> m.desc.startsWith(descriptorStart))
            .findFirst()
            .orElseThrow();
    return MethodFlow.loopsOf(type.name, method);
  }

  private static String describe(List<Local> locals) {
    return String.join(
        ", ", locals.stream().map(local -> local.name() + " " + local.type()).toList());
  }

  private static void jumpIfZero(MethodNode method, Label target) {
    method.visitVarInsn(Opcodes.ILOAD, 1);
    method.visitJumpInsn(Opcodes.IFEQ, target);
  }

  private static List<String> refusals(MethodNode method) {
    method.visitInsn(Opcodes.RETURN);
    method.visitMaxs(1, 3);
    return MethodFlow.loopsOf("Sample", method).stream().map(NaturalLoop::refusal).toList();
  }
}
