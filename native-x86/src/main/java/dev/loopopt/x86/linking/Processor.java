package dev.loopopt.x86.linking;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.loopopt.x86.machine.Features;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.HexFormat;
import java.util.Optional;

/** Asks the processor, the operating system and the JVM which instructions may be used. */
public final class Processor {
  /** Returns {@code eax}, {@code ebx} or {@code ecx} of a leaf, for a second argument of 0 to 2. */
  private static final String CPUID =
      "53" // push rbx
          + "89f8" // mov eax, edi
          + "31c9" // xor ecx, ecx
          + "0fa2" // cpuid
          + "83fe01" // cmp esi, 1
          + "0f44c3" // cmove eax, ebx
          + "0f47c1" // cmova eax, ecx
          + "5b" // pop rbx
          + "c3"; // ret

  private static final String XGETBV =
      "31c9" // xor ecx, ecx
          + "0f01d0" // xgetbv
          + "c3"; // ret

  private static final int EAX = 0;
  static final int EBX = 1;
  private static final int ECX = 2;

  private static final int FMA_POPCNT_OSXSAVE_AVX = 1 << 12 | 1 << 23 | 1 << 27 | 1 << 28;
  private static final int BMI1_AVX2_BMI2 = 1 << 3 | 1 << 5 | 1 << 8;
  private static final int LZCNT = 1 << 5;
  private static final int AVX512_F_DQ_CD_BW_VL = 1 << 16 | 1 << 17 | 1 << 28 | 1 << 30 | 1 << 31;
  private static final int VBMI_VBMI2_BITALG_VPOPCNTDQ = 1 << 1 | 1 << 6 | 1 << 12 | 1 << 14;
  private static final int YMM_STATE = 0x06;
  private static final int ZMM_STATE = 0xE0;

  private final CodeMemory memory;
  private final MemorySegment probes;

  Processor(CodeMemory memory) {
    this.memory = memory;
    this.probes = memory.install(HexFormat.of().parseHex(CPUID + XGETBV));
  }

  /** The most that all three allow, if that includes AVX2. */
  public static Optional<Features> detect(CodeMemory memory) {
    return new Processor(memory).features(jvmLevel());
  }

  private Optional<Features> features(int jvmLevel) {
    if (jvmLevel < 2 || cpuid(0, EAX) < 7 || !has(cpuid(1, ECX), FMA_POPCNT_OSXSAVE_AVX)) {
      return Optional.empty();
    }
    int savedState = run(CPUID.length() / 2, 0, 0);
    int extensions = cpuid(7, EBX);
    if (!has(savedState, YMM_STATE)
        || !has(extensions, BMI1_AVX2_BMI2)
        || !has(cpuid(0x80000001, ECX), LZCNT)) {
      return Optional.empty();
    }
    if (jvmLevel < 3 || !has(savedState, ZMM_STATE) || !has(extensions, AVX512_F_DQ_CD_BW_VL)) {
      return Optional.of(Features.AVX2);
    }
    boolean extended = has(cpuid(7, ECX), VBMI_VBMI2_BITALG_VPOPCNTDQ);
    return Optional.of(extended ? Features.AVX512_EXTENDED : Features.AVX512);
  }

  int cpuid(int leaf, int register) {
    return run(0, leaf, register);
  }

  private int run(int offset, int first, int second) {
    try {
      return (int) memory.system().call(probes.asSlice(offset), first, second);
    } finally {
      Reference.reachabilityFence(probes);
    }
  }

  private static boolean has(int bits, int wanted) {
    return (bits & wanted) == wanted;
  }

  /** The value of {@code -XX:UseAVX}. A JVM that cannot tell sets no limit. */
  private static int jvmLevel() {
    try {
      HotSpotDiagnosticMXBean options =
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
      return Integer.parseInt(options.getVMOption("UseAVX").getValue());
    } catch (NoClassDefFoundError | IllegalArgumentException unknown) {
      return Integer.MAX_VALUE;
    }
  }
}
