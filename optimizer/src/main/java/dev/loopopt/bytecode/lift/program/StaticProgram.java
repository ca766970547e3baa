package dev.loopopt.bytecode.lift.program;

import dev.loopopt.ir.Type;
import dev.loopopt.plan.Environment;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/**
 * One class being rewritten, whose kernels become its own methods. Other classes may be replaced
 * before it runs, so only their declarations are used: never their code or their static members.
 */
public final class StaticProgram implements Program {
  private final ClassInfo host;
  private final Function<String, byte @Nullable []> classPath;
  private final Map<String, @Nullable ClassInfo> classes = new HashMap<>();

  /** {@code classPath} gives the class file of an internal name, or null. The JDK's are known. */
  public StaticProgram(byte[] classFile, Function<String, byte @Nullable []> classPath) {
    this.classPath = classPath;
    host = describe(new ClassReader(classFile).getClassName(), classFile);
    classes.put(host.name(), host);
  }

  @Override
  public ClassInfo host() {
    return host;
  }

  @Override
  public @Nullable ClassInfo find(ClassInfo from, String name) {
    if (!classes.containsKey(name)) {
      byte[] classFile = name.startsWith("java/") ? jdkClassFile(name) : classPath.apply(name);
      classes.put(name, classFile == null ? null : describe(name, classFile));
    }
    return classes.get(name);
  }

  @Override
  public boolean isLoaded(ClassInfo type) {
    return type == host || type.isPlatform();
  }

  @Override
  public boolean isInitialized(ClassInfo type) {
    return type == host;
  }

  @Override
  public boolean trustsCode(ClassInfo type) {
    return type == host;
  }

  @Override
  public boolean reaches(ClassInfo owner, int fieldAccess) {
    // A protected field of another package must be named through the host, not its own class.
    boolean isProtected = (fieldAccess & Opcodes.ACC_PROTECTED) != 0;
    return host.canSee(owner) && (!isProtected || host.sharesPackageWith(owner));
  }

  @Override
  public Environment.@Nullable Live live() {
    return null;
  }

  @Override
  public @Nullable ClassInfo classOf(Object object) {
    return null;
  }

  private static ClassInfo describe(String name, byte[] classFile) {
    boolean isObject = name.equals(Type.Instance.OBJECT.name());
    return new ClassInfo(
        isObject ? Type.Instance.OBJECT : new Type.Instance(name, null), () -> classFile);
  }

  private static byte @Nullable [] jdkClassFile(String name) {
    try (InputStream in =
        ClassLoader.getPlatformClassLoader().getResourceAsStream(name + ".class")) {
      return in == null ? null : in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
