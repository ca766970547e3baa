package dev.loopopt.bytecode.emit;

import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;

/** A class opened for editing. Writing it computes no frame, and so loads no class. */
public final class ClassFile {
  private final ClassReader reader;
  private final ClassNode node = new ClassNode();

  public ClassFile(byte[] bytes) {
    reader = new ClassReader(bytes);
    reader.accept(node, ClassReader.EXPAND_FRAMES);
  }

  public ClassNode node() {
    return node;
  }

  public String binaryName() {
    return node.name.replace('/', '.');
  }

  /** Keeps the constant pool's order, on which attributes that ASM does not know depend. */
  public byte[] toBytes() {
    ClassWriter writer = new ClassWriter(reader, 0);
    node.accept(writer);
    return writer.toByteArray();
  }
}
