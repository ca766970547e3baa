package dev.loopopt.x86.linking;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.x86.Data;
import dev.loopopt.x86.Machine;
import dev.loopopt.x86.X86Backend;
import dev.loopopt.x86.machine.Features;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Accesses at both ends of a page whose neighbours are protected. A stray one kills the JVM. */
@SuppressWarnings("ReachabilityFenceUsage") // After a failure the code is not needed.
class ProtectedPagesTest {
  private static final int PAGE = 4096;
  private static final int HYPERVISOR_LEAF = 0x40000000;

  /** The first four letters of its name, TCGT. */
  private static final int QEMU_EMULATOR = 0x54474354;

  private static final int READ_WRITE = 3;
  private static final int PRIVATE_ANONYMOUS = 0x22;

  /** How the lanes of an access are chosen. */
  private enum Shape {
    PLAIN,
    MASKED,
    SCATTERED
  }

  @ParameterizedTest
  @EnumSource(Features.class)
  @SuppressWarnings("restricted")
  void accessesTouchOnlyTheirActiveLanes(Features features) {
    X86Backend backend = new Machine(features).backend();
    CodeMemory memory = new CodeMemory(CodeMemory.DEFAULT_LIMIT);
    assumeFalse(
        new Processor(memory).cpuid(HYPERVISOR_LEAF, Processor.EBX) == QEMU_EMULATOR,
        "QEMU's emulator reads the lanes that a mask leaves out");
    SystemCalls system = memory.system();
    long start = system.call(SystemCalls.find("mmap"), 0, 3 * PAGE, 0, PRIVATE_ANONYMOUS, -1, 0);
    assertEquals(
        0, (int) system.call(SystemCalls.find("mprotect"), start + PAGE, PAGE, READ_WRITE));
    MemorySegment page = MemorySegment.ofAddress(start + PAGE).reinterpret(PAGE);
    int tried = 0;
    for (Prim lane : Data.ELEMENTS) {
      for (int lanes = 1; lanes * lane.bytes() <= features.vectorBytes(); lanes *= 2) {
        for (Shape shape : lanes == 1 ? List.of(Shape.PLAIN) : List.of(Shape.values())) {
          Routine routine = complement(Data.type(lane, lanes), shape);
          if (Machine.supports(backend.target(), routine.body())) {
            MemorySegment code = memory.install(backend.target().translate(routine).image());
            int active = shape == Shape.PLAIN ? lanes : lanes - 1;
            for (int first : List.of(0, PAGE / lane.bytes() - active)) {
              page.fill((byte) 0);
              system.call(code, page.address(), 0, first, active);
              assertChanged(page, first * lane.bytes(), active * lane.bytes());
            }
            Reference.reachabilityFence(code);
            tried++;
          }
        }
      }
    }
    system.call(SystemCalls.find("munmap"), start, 3 * PAGE);
    assertTrue(tried > 30, "tried " + tried);
  }

  @Test
  void codeIsNotWritable() throws IOException {
    Routine routine = complement(Prim.INT, Shape.PLAIN);
    byte[] image = new Machine(Features.AVX2).backend().target().translate(routine).image();
    MemorySegment code = new CodeMemory(PAGE).install(image);
    List<String> permissions =
        Files.readAllLines(Path.of("/proc/self/maps")).stream()
            .map(line -> line.split(" ", 3))
            .filter(fields -> contains(fields[0].split("-", 2), code.address()))
            .map(fields -> fields[1])
            .toList();
    assertEquals(List.of("r-xp"), permissions);
    Reference.reachabilityFence(code);
  }

  private static boolean contains(String[] range, long address) {
    return Long.parseUnsignedLong(range[0], 16) <= address
        && address < Long.parseUnsignedLong(range[1], 16);
  }

  private static void assertChanged(MemorySegment page, int from, int bytes) {
    byte[] expected = new byte[PAGE];
    Arrays.fill(expected, from, from + bytes, (byte) -1);
    assertEquals(-1, page.mismatch(MemorySegment.ofArray(expected)));
  }

  /** Inverts the bits of some elements. The load has one reader, which would like to absorb it. */
  private static Routine complement(Type type, Shape shape) {
    Var array = Data.arrayOf(type.lane());
    Var first = new Var(Prim.INT, "first");
    Var active = new Var(Prim.INT, "active");
    Expr when =
        shape == Shape.PLAIN
            ? Const.TRUE
            : Data.apply(Op.FIRST_LANES, type.withLane(Prim.BOOL), active);
    Expr index = first;
    if (shape == Shape.SCATTERED) {
      int[] steps = new int[type.lanes()];
      Arrays.setAll(steps, i -> i);
      index =
          Exprs.add(
              Data.apply(Op.BROADCAST, type.withLane(Prim.INT), first), Data.positions(steps));
    }
    Prim integer =
        !type.lane().isFloating() ? type.lane() : type.lane() == Prim.FLOAT ? Prim.INT : Prim.LONG;
    Builder out = new Builder();
    Expr bits =
        Data.apply(
            Op.REINTERPRET, type.withLane(integer), Data.load(out, array, index, type, when));
    Data.store(out, array, index, Data.apply(Op.REINTERPRET, type, Exprs.not(bits)), when);
    return Machine.routine(List.of(array, first, active), out.build());
  }
}
