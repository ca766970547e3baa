package dev.loopopt;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.bytecode.Variant;
import dev.loopopt.bytecode.aot.BuildSites;
import dev.loopopt.bytecode.emit.ClassFile;
import dev.loopopt.bytecode.inplace.CallingLoops;
import dev.loopopt.bytecode.site.Fingerprint;
import dev.loopopt.options.Options;
import dev.loopopt.profile.Behaviour;
import dev.loopopt.profile.Profile;
import dev.loopopt.remark.Remark;
import java.io.ObjectStreamClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

class OptimizerTest {
  private static final Optimizer DEFAULT = new Optimizer(Options.defaults());

  @ParameterizedTest
  @EnumSource(Variant.class)
  void outputRunsAloneAndBehavesAsTheOriginal(Variant variant) {
    byte[] original = variant.of(Numerics.class);
    Optimizer.Result result = DEFAULT.optimize(original);
    assertEquals(
        List.of("multiply", "eliminate", "addTo"), applied(result), result.remarks()::toString);
    Class<?> before = Variant.define(original, Map.of());
    Class<?> after = Variant.define(result.classFile(), result.companions());
    assertSameBehaviour(before, after);
    assertEquals(
        ObjectStreamClass.lookup(before).getSerialVersionUID(),
        ObjectStreamClass.lookup(after).getSerialVersionUID());
    assertEquals(node(original).version, node(result.classFile()).version);
  }

  @ParameterizedTest
  @EnumSource(Variant.class)
  void anAgentCanRestoreTheLoops(Variant variant) {
    byte[] original = variant.of(Numerics.class);
    byte[] rewritten = DEFAULT.optimize(original).classFile();
    byte[] stripped = BuildSites.strip(rewritten);
    assertNotSame(rewritten, stripped);
    assertEquals(opcodes(original, "multiply"), opcodes(stripped, "multiply"));
    assertSameBehaviour(Variant.define(original, Map.of()), Variant.define(stripped, Map.of()));
    assertSame(original, BuildSites.strip(original));
  }

  @Test
  void outputIsReproducibleAndFinal() {
    Optimizer unrolling = new Optimizer(Options.parse("unroll=2"));
    for (Class<?> fixture : List.of(Numerics.class, CallingLoops.class)) {
      byte[] original = Variant.AS_COMPILED.of(fixture);
      byte[] once = unrolling.optimize(original).classFile();
      assertNotSame(original, once);
      assertArrayEquals(once, unrolling.optimize(original).classFile());
      assertSame(once, unrolling.optimize(once).classFile());
    }
  }

  @Test
  void anOldInterfaceGetsACompanion() {
    ClassFile file = new ClassFile(Variant.WITHOUT_FRAMES.of(Numerics.class));
    file.node().access = Opcodes.ACC_PUBLIC | Opcodes.ACC_INTERFACE | Opcodes.ACC_ABSTRACT;
    file.node().methods.removeIf(method -> !method.name.equals("multiply"));
    Optimizer.Result result = DEFAULT.optimize(file.toBytes());
    assertEquals(1, node(result.classFile()).methods.size());
    byte[] companion = result.companions().get("dev/loopopt/Numerics$loopopt");
    assertNotNull(companion);
    assertTrue(Variant.define(companion, Map.of()).getDeclaredMethods().length >= 2);
  }

  static final class Choosing {
    static int[] lastMarked(int[] marks, int[] plain, int[] marked) {
      int[] chosen = plain;
      for (int i = 0; i < marks.length; i++) {
        if (marks[i] == 1) {
          chosen = marked;
        }
      }
      return chosen;
    }

    private Choosing() {}
  }

  @Test
  void aChoiceBetweenArraysIsLeftToHotSpot() {
    List<Remark> remarks = DEFAULT.optimize(Variant.AS_COMPILED.of(Choosing.class)).remarks();
    assertEquals(List.of("no-gain"), remarks.stream().map(Remark::code).toList());
  }

  @Test
  void untouchedClassesKeepTheirBytes() {
    byte[] original = Variant.AS_COMPILED.of(Numerics.class);
    Optimizer nothingHot = new Optimizer(Options.defaults(), Profile.of(List.of()), text -> {});
    assertSame(original, nothingHot.optimize(original).classFile());

    byte[] corrupt = Arrays.copyOf(original, 100);
    assertSame(corrupt, DEFAULT.optimize(corrupt).classFile());
    assertNotNull(DEFAULT.optimize(corrupt).warning());
  }

  @Test
  void aProfileChoosesLoopsUntilTheirMethodChanges() {
    Optimizer.Result result = withProfile(Behaviour.UNKNOWN);
    assertEquals(List.of("multiply"), applied(result));
    assertEquals(40, result.remarks().get(0).estimatedMillis());
    assertEquals(Set.of("addTo"), result.staleMethods());
  }

  @Test
  void profiledTripCountsDecideWhetherAKernelPays() {
    assertEquals(List.of("multiply"), applied(withProfile(everyLoopRuns(300))));
    assertEquals(List.of(), applied(withProfile(everyLoopRuns(3))));
  }

  private static Behaviour everyLoopRuns(double trips) {
    Map<Integer, Double> byLine = new HashMap<>();
    for (int line = 1; line < 100; line++) {
      byLine.put(line, trips);
    }
    return new Behaviour(byLine, Map.of());
  }

  private static Optimizer.Result withProfile(Behaviour behaviour) {
    byte[] original = Variant.AS_COMPILED.of(Numerics.class);
    List<Profile.HotLoop> hot = new ArrayList<>();
    for (MethodNode method : node(original).methods) {
      long fingerprint = Fingerprint.of(method) + (method.name.equals("addTo") ? 1 : 0);
      for (int loop = 0; loop < 3 && !method.name.equals("eliminate"); loop++) {
        String name = method.name + method.desc;
        hot.add(
            new Profile.HotLoop(
                Numerics.class.getName(), name, fingerprint, loop, 40, true, behaviour, List.of()));
      }
    }
    return new Optimizer(Options.defaults(), Profile.of(hot), text -> {}).optimize(original);
  }

  @Test
  void damageNeverEscapesAsAnException() {
    byte[] original = Variant.AS_COMPILED.of(CallingLoops.class);
    Random random = new Random(1);
    int warnings = 0;
    for (int i = 0; i < 60; i++) {
      byte[] damaged = original.clone();
      for (int flips = 0; flips < 4; flips++) {
        damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      }
      Optimizer.Result result = DEFAULT.optimize(damaged);
      if (result.warning() != null) {
        assertSame(damaged, result.classFile());
        warnings++;
      }
    }
    assertTrue(warnings > 10, warnings + " warnings");
  }

  private static void assertSameBehaviour(Class<?> before, Class<?> after) {
    for (String method : List.of("multiply", "sweep", "addColumns")) {
      for (int seed = 0; seed < 20; seed++) {
        assertEquals(
            Variant.observe(before, method, arguments(seed)),
            Variant.observe(after, method, arguments(seed)),
            method + " " + seed);
      }
    }
  }

  /** Matrices that are sound, or have a row that is null, short or shared. */
  private static Object[] arguments(int seed) {
    Random random = new Random(seed * 7919L);
    int n = 1 + random.nextInt(48);
    double[][][] matrices = new double[3][n][];
    for (double[][] matrix : matrices) {
      Arrays.setAll(matrix, row -> random.doubles(n).toArray());
    }
    double[][] odd = matrices[random.nextInt(3)];
    switch (seed % 5) {
      case 0 -> odd[random.nextInt(n)] = null;
      case 1 -> odd[random.nextInt(n)] = new double[n - 1];
      case 2 -> odd[random.nextInt(n)] = matrices[2][random.nextInt(n)];
      default -> {}
    }
    return new Object[] {matrices[0], matrices[1], matrices[2], n};
  }

  private static List<String> applied(Optimizer.Result result) {
    return result.remarks().stream()
        .filter(remark -> remark.kind() == Remark.Kind.APPLIED)
        .map(Remark::method)
        .toList();
  }

  private static List<Integer> opcodes(byte[] classFile, String name) {
    return node(classFile).methods.stream()
        .filter(method -> method.name.equals(name))
        .flatMap(method -> Arrays.stream(method.instructions.toArray()))
        .map(AbstractInsnNode::getOpcode)
        .filter(opcode -> opcode >= 0)
        .toList();
  }

  private static ClassNode node(byte[] classFile) {
    return new ClassFile(classFile).node();
  }
}
