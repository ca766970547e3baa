package dev.loopopt.agent.site;

import dev.loopopt.agent.jvm.Internals;
import dev.loopopt.bytecode.flow.NaturalLoop;
import dev.loopopt.bytecode.site.SiteCall;
import dev.loopopt.bytecode.site.Sites;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * The synthetic classes through which one class reaches its sites.
 *
 * <p>They hold {@link MutableCallSite}s in static final fields, whose targets HotSpot compiles as
 * constants: a closed site leaves no code at all. They live in the class's own loader and package
 * and name only the JDK, so they serve any class-file version, module and loader, and unload with
 * the class. One holds every site's switch. A site's call gets its own once the site opens, because
 * each new signature takes milliseconds to prepare.
 */
public final class Holders {
  private static final String CALL_SITE = "java/lang/invoke/MutableCallSite";
  private static final String CALL_SITE_FIELD = "L" + CALL_SITE + ";";
  private static final String HANDLE = "java/lang/invoke/MethodHandle";
  private static final String METHOD_TYPE = "java/lang/invoke/MethodType";
  private static final String SWITCH = "()Z";
  private static final String SITES_FIELD = "sites";
  private static final String ENTRY = "entry";
  private static final String LATCH = "latch";
  private static final String CALL = "call";
  private static final AtomicInteger SERIAL = new AtomicInteger();

  private final Internals internals;
  private final ClassLoader loader;
  private final @Nullable ProtectionDomain domain;
  private final String name;
  private final Set<String> latches = new LinkedHashSet<>();

  public Holders(
      Internals internals, ClassLoader loader, @Nullable ProtectionDomain domain, String owner) {
    this.internals = internals;
    this.loader = loader;
    this.domain = domain;
    this.name = owner + "$$Loopopt" + SERIAL.incrementAndGet();
  }

  ClassLoader loader() {
    return loader;
  }

  /** The code by which the class calls its site of this number. */
  public SiteCall callTo(int index, String descriptor) {
    return new SiteCall() {
      @Override
      public void test(MethodVisitor code, NaturalLoop loop) {
        pushSwitch(code, ENTRY + index);
      }

      @Override
      public void call(MethodVisitor code, NaturalLoop loop) {
        pushTarget(code, callHolder(index), CALL);
        Sites.pushParameters(code, loop);
        code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, HANDLE, "invokeExact", descriptor, false);
      }

      @Override
      public void skipIfIdle(MethodVisitor code, NaturalLoop loop, Label skip) {
        code.visitInsn(Opcodes.DUP);
        code.visitJumpInsn(Opcodes.IFNULL, skip);
      }
    };
  }

  /** The code that asks, between iterations, whether to consult the site of this number again. */
  public Consumer<MethodVisitor> latch(int index) {
    latches.add(LATCH + index);
    return new Consumer<>() {
      @Override
      public void accept(MethodVisitor code) {
        pushSwitch(code, LATCH + index);
      }
    };
  }

  /** Defines the switches, and makes their holder keep the sites alive. */
  public void link(List<Site> sites) {
    try {
      List<String> switches = new ArrayList<>(latches);
      for (int i = 0; i < sites.size(); i++) {
        switches.add(ENTRY + i);
      }
      Class<?> holder = define(name, switches, SWITCH);
      MethodHandles.Lookup lookup = internals.lookup();
      lookup.findStaticSetter(holder, SITES_FIELD, Object.class).invokeExact((Object) sites);
      for (int i = 0; i < sites.size(); i++) {
        MutableCallSite latch = latches.contains(LATCH + i) ? read(holder, LATCH + i) : null;
        sites.get(i).link(new Switch(read(holder, ENTRY + i), latch));
      }
    } catch (Throwable e) {
      throw new IllegalStateException("cannot define " + name, e);
    }
  }

  /** Defines the call of one site. */
  MutableCallSite defineCall(int index, String descriptor) {
    try {
      return read(define(callHolder(index), List.of(CALL), descriptor), CALL);
    } catch (Throwable e) {
      throw new IllegalStateException("cannot define " + callHolder(index), e);
    }
  }

  private String callHolder(int index) {
    return name + "$" + index;
  }

  private MutableCallSite read(Class<?> holder, String field) throws Throwable {
    return (MutableCallSite)
        internals.lookup().findStaticGetter(holder, field, MutableCallSite.class).invokeExact();
  }

  /** Initializes the class too, so that this cannot fail later in the application's code. */
  private Class<?> define(String holder, List<String> fields, String descriptor)
      throws ClassNotFoundException {
    Class<?> type = internals.define(loader, domain, classFile(holder, fields, descriptor));
    return Class.forName(type.getName(), true, loader);
  }

  private static byte[] classFile(String holder, List<String> fields, String descriptor) {
    int constant = Opcodes.ACC_STATIC | Opcodes.ACC_FINAL;
    ClassWriter writer = new ClassWriter(0);
    int access = Opcodes.ACC_FINAL | Opcodes.ACC_SYNTHETIC;
    writer.visit(Opcodes.V17, access, holder, null, "java/lang/Object", null);
    writer.visitField(Opcodes.ACC_STATIC, SITES_FIELD, "Ljava/lang/Object;", null, null);
    MethodVisitor code = writer.visitMethod(Opcodes.ACC_STATIC, "<clinit>", "()V", null, null);
    for (String field : fields) {
      writer.visitField(constant, field, CALL_SITE_FIELD, null, null);
      code.visitTypeInsn(Opcodes.NEW, CALL_SITE);
      code.visitInsn(Opcodes.DUP);
      code.visitLdcInsn(org.objectweb.asm.Type.getMethodType(descriptor));
      code.visitMethodInsn(
          Opcodes.INVOKESPECIAL, CALL_SITE, "<init>", "(L" + METHOD_TYPE + ";)V", false);
      code.visitFieldInsn(Opcodes.PUTSTATIC, holder, field, CALL_SITE_FIELD);
    }
    code.visitInsn(Opcodes.RETURN);
    code.visitMaxs(3, 0);
    return writer.toByteArray();
  }

  private void pushSwitch(MethodVisitor code, String field) {
    pushTarget(code, name, field);
    code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, HANDLE, "invokeExact", SWITCH, false);
  }

  private static void pushTarget(MethodVisitor code, String holder, String field) {
    code.visitFieldInsn(Opcodes.GETSTATIC, holder, field, CALL_SITE_FIELD);
    code.visitMethodInsn(
        Opcodes.INVOKEVIRTUAL, CALL_SITE, "getTarget", "()L" + HANDLE + ";", false);
  }
}
