package dev.loopopt.bytecode.lift;

import dev.loopopt.bytecode.flow.Local;
import dev.loopopt.bytecode.flow.MethodFlow;
import dev.loopopt.bytecode.flow.NaturalLoop;
import dev.loopopt.bytecode.lift.program.ClassSource;
import dev.loopopt.bytecode.lift.program.LiveProgram;
import dev.loopopt.bytecode.lift.program.Program;
import dev.loopopt.bytecode.lift.program.StaticProgram;
import dev.loopopt.ir.Members;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Compiled classes, in which each visit to a loop's header in the main class first interprets the
 * lifted loop for as many whole iterations as it can.
 */
public final class Subject extends ClassLoader implements ClassSource {
  /** How the loops are run. */
  enum Mode {
    UNTOUCHED,
    LIVE,
    STATIC
  }

  private final String mainName;
  private final Map<String, byte[]> classes;
  private final Mode mode;
  private final List<InterpretedSite> sites = new ArrayList<>();
  private final Set<String> initialized = new HashSet<>();
  private final Members members = new Reflective(this);

  Subject(String mainName, Map<String, byte[]> classes, Dialect dialect, Mode mode) {
    super(Subject.class.getClassLoader());
    this.mainName = mainName;
    this.classes = classes;
    this.mode = mode;
    for (MethodNode method : dialect.read(classFile(mainName)).methods) {
      if (method.instructions.size() > 0) {
        MethodFlow flow = MethodFlow.of(mainName, method);
        flow.loops().forEach(loop -> sites.add(new InterpretedSite(flow, loop)));
      }
    }
  }

  /** Called by the instrumented code. Returns the loop's results. */
  public static @Nullable Object[] visit(Class<?> host, int number, @Nullable Object[] arguments) {
    Subject subject = (Subject) host.getClassLoader();
    List<@Nullable Object> values = Arrays.asList(arguments);
    return subject
        .sites
        .get(number)
        .visit(host, values, subject.program(host, values), subject.members)
        .toArray();
  }

  /** Called at the end of each class initializer. */
  public static void finishInitializing(Class<?> type) {
    ((Subject) type.getClassLoader()).initialized.add(type.getName());
  }

  /** Runs a static method, and describes its result or exception and the static fields. */
  String run(String method) throws ReflectiveOperationException {
    Class<?> main = loadClass(mainName);
    Object outcome;
    try {
      outcome = main.getMethod(method).invoke(null);
    } catch (InvocationTargetException e) {
      if (!(e.getCause() instanceof RuntimeException thrown) || isOurs(thrown)) {
        throw new AssertionError(method, e.getCause());
      }
      outcome = thrown.getClass().getName() + " " + thrown.getStackTrace()[0];
    }
    return new Memory(Arrays.asList(outcome, main)).toString();
  }

  /** The sites of a method's outermost loops. */
  List<InterpretedSite> outermost(String method) {
    return sites.stream().filter(site -> site.isOutermostIn(method)).toList();
  }

  @Override
  public byte @Nullable [] bytes(Class<?> type) {
    if (type.getClassLoader() == this) {
      return classes.get(type.getName());
    }
    try (InputStream in = type.getResourceAsStream("/" + Type.getInternalName(type) + ".class")) {
      return in == null ? null : in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public @Nullable Class<?> loaded(@Nullable ClassLoader loader, String name) {
    try {
      return loader == this ? findLoadedClass(name) : Class.forName(name, false, loader);
    } catch (ClassNotFoundException e) {
      return null;
    }
  }

  @Override
  public boolean isInitialized(Class<?> type) {
    return type.getClassLoader() != this
        || initialized.contains(type.getName())
        || Dialect.JAVAC.read(classFile(type.getName())).methods.stream()
            .noneMatch(method -> method.name.equals("<clinit>"));
  }

  /** Without an agent, only a serializable lambda that is among a site's arguments tells this. */
  @Override
  public List<String> methodsNamedBy(Class<?> hidden) {
    for (InterpretedSite site : sites) {
      for (Object argument : site.arguments()) {
        if (hidden.isInstance(argument)) {
          try {
            Method describe = hidden.getDeclaredMethod("writeReplace");
            describe.setAccessible(true);
            SerializedLambda form = (SerializedLambda) describe.invoke(argument);
            return List.of(
                form.getImplClass()
                    + "."
                    + form.getImplMethodName()
                    + form.getImplMethodSignature());
          } catch (ReflectiveOperationException e) {
            return List.of();
          }
        }
      }
    }
    return List.of();
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (!classes.containsKey(name)) {
      throw new ClassNotFoundException(name);
    }
    ClassNode node = Dialect.JAVAC.read(classFile(name));
    int number = 0;
    for (MethodNode method : node.methods) {
      if (name.equals(mainName) && mode != Mode.UNTOUCHED) {
        for (NaturalLoop loop : MethodFlow.loopsOf(name, method)) {
          method.instructions.insertBefore(loop.header(), site(loop, number++));
        }
      }
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        if (method.name.equals("<clinit>") && instruction.getOpcode() == Opcodes.RETURN) {
          method.instructions.insertBefore(instruction, new LdcInsnNode(Type.getObjectType(name)));
          method.instructions.insertBefore(
              instruction, hook("finishInitializing", "(Ljava/lang/Class;)V"));
        }
      }
    }
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    node.accept(writer);
    byte[] classFile = writer.toByteArray();
    return defineClass(name, classFile, 0, classFile.length);
  }

  private InsnList site(NaturalLoop loop, int number) {
    MethodNode code = new MethodNode();
    GeneratorAdapter out = new GeneratorAdapter(code, Opcodes.ACC_STATIC, "site", "()V");
    Type object = Type.getType(Object.class);
    out.push(Type.getObjectType(mainName));
    out.push(number);
    out.push(loop.parameters().size());
    out.newArray(object);
    for (Local local : loop.parameters()) {
      out.dup();
      out.push(loop.parameters().indexOf(local));
      code.visitVarInsn(local.type().getOpcode(Opcodes.ILOAD), local.slot());
      out.valueOf(local.type());
      out.arrayStore(object);
    }
    code.instructions.add(
        hook("visit", "(Ljava/lang/Class;I[Ljava/lang/Object;)[Ljava/lang/Object;"));
    for (Local local : loop.results()) {
      out.dup();
      out.push(loop.results().indexOf(local));
      out.arrayLoad(object);
      out.unbox(local.type());
      code.visitVarInsn(local.type().getOpcode(Opcodes.ISTORE), local.slot());
    }
    out.pop();
    return code.instructions;
  }

  private static MethodInsnNode hook(String name, String descriptor) {
    return new MethodInsnNode(
        Opcodes.INVOKESTATIC, Type.getInternalName(Subject.class), name, descriptor);
  }

  private Supplier<Program> program(Class<?> host, List<@Nullable Object> arguments) {
    return () ->
        mode == Mode.LIVE
            ? new LiveProgram(host, arguments, this, members)
            : new StaticProgram(classFile(mainName), classes::get);
  }

  private static boolean isOurs(Throwable thrown) {
    return Arrays.stream(thrown.getStackTrace())
        .anyMatch(frame -> frame.getClassName().equals(InterpretedSite.class.getName()));
  }

  private byte[] classFile(String name) {
    return Objects.requireNonNull(classes.get(name));
  }
}
