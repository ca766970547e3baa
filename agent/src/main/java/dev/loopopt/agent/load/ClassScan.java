package dev.loopopt.agent.load;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the methods with loops in a class file's raw bytes. Every class of every program passes
 * through here, and merely loading ASM would take longer than scanning a thousand of them.
 */
final class ClassScan {
  /** By tag, the bytes of a constant-pool entry other than a string (JVMS 4.4). */
  private static final int[] ENTRY_BYTES = {
    0, 0, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3
  };

  private static final int UTF8 = 1;
  private static final int WIDE_ENTRY_BYTES = 9;

  /** A program's own small main class often holds its hot loops, and never leaves the stack. */
  private static final int SMALL_CLASS_BYTES = 32_000;

  private final byte[] bytes;
  private final int[] entries;
  private final List<MethodShape> methods = new ArrayList<>();
  private final int thisClass;
  private boolean hasMain;
  private boolean hasTailCall;

  /** Malformed bytes give an exception. */
  ClassScan(byte[] bytes) throws IOException {
    this.bytes = bytes;
    entries = new int[u2(8)];
    int at = constantPool() + 6;
    thisClass = u2(at - 4);
    at += 2 + 2 * u2(at);
    members(members(at, false), true);
  }

  /** Whether some method ends in a call to itself. */
  boolean hasTailCall() {
    return hasTailCall;
  }

  /**
   * Whether a constant names the method of this class whose name and descriptor are at an offset.
   */
  boolean refersTo(int constant, int method) {
    int reference = entries[constant];
    return u2(reference) == thisClass
        && CodeScan.s4(bytes, entries[u2(reference + 2)]) == CodeScan.s4(bytes, method);
  }

  /** The methods that have loops, or end in a call to themselves. */
  List<MethodShape> methods() {
    return methods;
  }

  /** Whether the class should get its sites as it loads, since a running call cannot get them. */
  boolean isPromising() {
    boolean smallMain = hasMain && bytes.length < SMALL_CLASS_BYTES;
    for (MethodShape method : methods) {
      if (method.numeric() || (smallMain && method.works())) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether a loop that may be worth a kernel could also keep a {@link Promotion} waiting for ever.
   */
  boolean mayResistPromotion() {
    for (MethodShape method : methods) {
      if (method.works() && !method.brief() && !method.name().equals("<clinit>")) {
        return true;
      }
    }
    return false;
  }

  private int constantPool() {
    byte[] b = bytes;
    int at = 10;
    for (int i = 1; i < entries.length; i++) {
      entries[i] = at + 1;
      int size =
          b[at] == UTF8 ? 3 + ((b[at + 1] & 255) << 8 | (b[at + 2] & 255)) : ENTRY_BYTES[b[at]];
      i += b[at] != UTF8 && size == WIDE_ENTRY_BYTES ? 1 : 0;
      at += size;
    }
    return at;
  }

  private int members(int start, boolean areMethods) throws IOException {
    int at = start + 2;
    for (int position = 0, count = u2(start); position < count; position++) {
      int signature = at + 2;
      hasMain |= areMethods && is(u2(signature), "main");
      int attributes = u2(at + 6);
      at += 8;
      for (int i = 0; i < attributes; i++) {
        if (areMethods && is(u2(at), "Code")) {
          code(position, signature, at + 14, CodeScan.s4(bytes, at + 10));
        }
        at += 6 + Math.max(CodeScan.s4(bytes, at + 2), 0);
      }
    }
    return at;
  }

  private void code(int position, int signature, int start, int length) throws IOException {
    CodeScan scan = CodeScan.ofLoops(bytes, start, start + length, this, signature);
    if (scan != null) {
      hasTailCall |= scan.hasTailCall();
      ByteArrayInputStream text =
          new ByteArrayInputStream(bytes, entries[u2(signature)], bytes.length);
      methods.add(scan.shape(position, new DataInputStream(text).readUTF()));
    }
  }

  private boolean is(int entry, String ascii) {
    int at = entries[entry];
    boolean same = u2(at) == ascii.length();
    for (int i = 0; same && i < ascii.length(); i++) {
      same = bytes[at + 2 + i] == ascii.charAt(i);
    }
    return same;
  }

  private int u2(int at) {
    return (bytes[at] & 255) << 8 | (bytes[at + 1] & 255);
  }
}
