package dev.loopopt.bytecode.aot;

import dev.loopopt.bytecode.emit.SyntheticMethods;
import org.objectweb.asm.Attribute;
import org.objectweb.asm.ByteVector;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** An empty class attribute that keeps a second build from rewriting a class again. */
public final class Marker extends Attribute {
  private static final String NAME = "dev.loopopt.Rewritten";

  private Marker() {
    super(NAME);
  }

  static void addTo(ClassNode type) {
    type.visitAttribute(new Marker());
  }

  /** Also looks for kernels, since shrinkers drop the attributes that they do not know. */
  public static boolean isOn(byte[] classFile) {
    ClassNode type = new ClassNode();
    new ClassReader(classFile).accept(type, ClassReader.SKIP_CODE);
    for (MethodNode method : type.methods) {
      if (method.name.startsWith(SyntheticMethods.PREFIX)) {
        return true;
      }
    }
    return type.attrs != null && type.attrs.stream().anyMatch(other -> other.type.equals(NAME));
  }

  @Override
  protected ByteVector write(
      ClassWriter writer, byte[] code, int codeLength, int maxStack, int maxLocals) {
    return new ByteVector();
  }
}
