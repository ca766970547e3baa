package dev.loopopt.bytecode.lift.program;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/**
 * An {@code invokedynamic} that makes lambdas or method references.
 *
 * @param maker the class that holds the instruction
 */
public record LambdaSite(ClassInfo maker, InvokeDynamicInsnNode instruction) {
  /** Null for any other bootstrap method. */
  public static @Nullable LambdaSite of(ClassInfo maker, InvokeDynamicInsnNode instruction) {
    boolean makesLambda = instruction.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory");
    return makesLambda ? new LambdaSite(maker, instruction) : null;
  }

  public boolean implementsMethod(String name, String descriptor) {
    return instruction.name.equals(name) && erased().getDescriptor().equals(descriptor);
  }

  /** The interface method's own type. */
  public Type erased() {
    return (Type) instruction.bsmArgs[0];
  }

  /** What the lambda calls, with the captured values first. */
  public Handle target() {
    return (Handle) instruction.bsmArgs[1];
  }

  /** The types that the lambda casts its arguments to. */
  public Type instantiated() {
    return (Type) instruction.bsmArgs[2];
  }

  boolean behavesAs(LambdaSite other) {
    return instruction.name.equals(other.instruction.name)
        && Arrays.equals(instruction.bsmArgs, other.instruction.bsmArgs);
  }
}
