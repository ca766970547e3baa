package dev.loopopt.bytecode.lift.program;

import dev.loopopt.bytecode.flow.MethodFlow;
import dev.loopopt.bytecode.lift.structure.DeadEnd;
import dev.loopopt.ir.Type;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * One class, read from its class file only as far as needed. A program has one of these per class.
 */
public final class ClassInfo {
  private final Type.Instance type;
  private final Supplier<byte @Nullable []> classFile;
  private final Map<MethodNode, MethodFlow> flows = new IdentityHashMap<>();
  private @Nullable ClassReader reader;
  private @Nullable ClassNode outline;
  private @Nullable LambdaClass lambda;

  ClassInfo(Type.Instance type, Supplier<byte @Nullable []> classFile) {
    this.type = type;
    this.classFile = classFile;
  }

  /** A lambda's class has no class file, and nothing to show but its supertypes. */
  ClassInfo(Class<?> hidden, LambdaClass lambda) {
    this((Type.Instance) Type.of(hidden), () -> null);
    this.lambda = lambda;
    outline = new ClassNode();
    outline.superName = Type.Instance.OBJECT.name();
    for (Class<?> implemented : hidden.getInterfaces()) {
      outline.interfaces.add(org.objectweb.asm.Type.getInternalName(implemented));
    }
  }

  public Type.Instance type() {
    return type;
  }

  public String name() {
    return type.name();
  }

  public @Nullable LambdaClass lambda() {
    return lambda;
  }

  /** The class without its code; a {@link DeadEnd} if there is no class file. */
  public ClassNode outline() {
    if (outline == null) {
      ClassNode read = new ClassNode();
      reader().accept(read, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
      outline = read;
    }
    return outline;
  }

  public boolean has(int access) {
    return (outline().access & access) != 0;
  }

  /** The code of one of the outline's methods, or null if it has over {@code limit} nodes. */
  public @Nullable MethodFlow code(MethodNode declared, int limit) {
    MethodFlow flow = flows.get(declared);
    if (flow == null) {
      MethodNode method = new MethodNode(declared.access, declared.name, declared.desc, null, null);
      reader().accept(new OneMethod(method), ClassReader.EXPAND_FRAMES);
      if (method.instructions.size() > limit) {
        return null;
      }
      flow = MethodFlow.of(name(), method);
      flows.put(declared, flow);
    }
    return flow;
  }

  /** Whether this is a class of the JDK itself. */
  public boolean isPlatform() {
    Class<?> loaded = type.loaded();
    if (loaded == null) {
      return name().startsWith("java/");
    }
    ClassLoader loader = loaded.getClassLoader();
    return loaded.getModule().isNamed()
        && (loader == null || loader == ClassLoader.getPlatformClassLoader());
  }

  boolean sharesPackageWith(ClassInfo other) {
    Class<?> mine = type.loaded();
    Class<?> theirs = other.type.loaded();
    return packageName().equals(other.packageName())
        && (mine == null || theirs == null || mine.getClassLoader() == theirs.getClassLoader());
  }

  boolean sharesNestWith(ClassInfo other) {
    return this == other || (sharesPackageWith(other) && nestHost().equals(other.nestHost()));
  }

  /** Whether this class's code may name {@code other}. */
  public boolean canSee(ClassInfo other) {
    Class<?> mine = type.loaded();
    Class<?> theirs = other.type.loaded();
    boolean exported =
        mine == null
            || theirs == null
            || (mine.getModule().canRead(theirs.getModule())
                && theirs.getModule().isExported(theirs.getPackageName(), mine.getModule()));
    return sharesPackageWith(other) || (exported && other.has(Opcodes.ACC_PUBLIC));
  }

  ClassReader reader() {
    if (reader == null) {
      byte[] bytes = classFile.get();
      if (bytes == null) {
        throw DeadEnd.unsupported("the missing class file of " + this);
      }
      reader = new ClassReader(bytes);
    }
    return reader;
  }

  private String nestHost() {
    return Objects.requireNonNullElse(outline().nestHostClass, name());
  }

  private String packageName() {
    return name().substring(0, name().lastIndexOf('/') + 1);
  }

  @Override
  public String toString() {
    return name().replace('/', '.');
  }

  private static final class OneMethod extends ClassVisitor {
    private final MethodNode wanted;

    OneMethod(MethodNode wanted) {
      super(Opcodes.ASM9);
      this.wanted = wanted;
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      return name.equals(wanted.name) && descriptor.equals(wanted.desc) ? wanted : null;
    }
  }
}
