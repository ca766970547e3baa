package dev.loopopt.x86.machine;

/** The instruction sets that code can be compiled for. Each includes the ones before it. */
public enum Features {
  /** Haswell and Zen: AVX2 with FMA, BMI1, BMI2 and LZCNT. */
  AVX2,
  /** Skylake-SP: AVX-512 F, CD, BW, DQ and VL. */
  AVX512,
  /** Ice Lake and Zen 4: also VBMI, VBMI2, BITALG and VPOPCNTDQ. */
  AVX512_EXTENDED;

  public boolean includes(Features other) {
    return compareTo(other) >= 0;
  }

  public int vectorBytes() {
    return this == AVX2 ? 32 : 64;
  }

  public int vectorRegisters() {
    return this == AVX2 ? 16 : 32;
  }
}
