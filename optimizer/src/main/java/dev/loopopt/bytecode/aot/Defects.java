package dev.loopopt.bytecode.aot;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** Tells a class file that cannot be read from a failure of the optimizer. */
public final class Defects {
  private static final int MAGIC = 0xCAFEBABE;
  private static final int MAJOR_VERSION_AT = 6;
  private static final String INVALID = "not a valid class";

  private Defects() {}

  /** Why the bytes cannot be read as a class, or null if they can. */
  public static @Nullable String in(byte[] classFile) {
    ByteBuffer header = ByteBuffer.wrap(classFile);
    try {
      // ASM does not look at the magic number, and would write a correct one.
      if (header.getInt(0) != MAGIC) {
        return INVALID;
      }
      new ClassReader(classFile).accept(new ClassNode(), 0);
      return null;
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
      // ASM names an unknown version, and otherwise fails wherever the damage leads it.
      return String.valueOf(e.getMessage()).startsWith("Unsupported class file")
          ? "its class-file version, " + (int) header.getChar(MAJOR_VERSION_AT) + ", is too new"
          : INVALID;
    }
  }
}
