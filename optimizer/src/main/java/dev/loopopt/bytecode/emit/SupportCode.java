package dev.loopopt.bytecode.emit;

/** The plain Java helpers that kernels call. */
final class SupportCode {
  private SupportCode() {}

  static boolean owns(String className) {
    return className.startsWith("dev/loopopt/support/");
  }
}
