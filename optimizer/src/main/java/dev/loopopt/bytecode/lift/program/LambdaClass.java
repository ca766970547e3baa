package dev.loopopt.bytecode.lift.program;

import dev.loopopt.ir.FieldRef;
import dev.loopopt.ir.Type;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A class that the JDK spun for a lambda, traced back to the instruction that asked for it.
 *
 * @param captured the fields that hold the captured values, in order
 */
public record LambdaClass(LambdaSite site, List<FieldRef> captured) {
  private static final String MARK = "$$Lambda";

  /** The binary name of the class that made a lambda's class; null for other classes. */
  static @Nullable String makerName(Class<?> type) {
    int mark = type.getName().lastIndexOf(MARK);
    return mark > 0 && type.isHidden() && type.isSynthetic()
        ? type.getName().substring(0, mark)
        : null;
  }

  /**
   * Finds the maker's one kind of site that fits the class: by interface, captured types, and the
   * one method that the class calls. Null if that is not certain.
   */
  static @Nullable LambdaClass trace(Class<?> hidden, ClassInfo maker, List<String> named) {
    List<String> targets = new ArrayList<>();
    for (String method : named) {
      if (!isPlumbing(method) && !targets.contains(method)) {
        targets.add(method);
      }
    }
    Class<?>[] interfaces = hidden.getInterfaces();
    if (targets.size() != 1 || interfaces.length == 0) {
      return null;
    }
    TreeMap<Integer, Field> fields = new TreeMap<>();
    for (Field field : hidden.getDeclaredFields()) {
      if (field.getName().startsWith("arg$")) {
        fields.put(Integer.parseInt(field.getName().substring("arg$".length())), field);
      }
    }
    List<FieldRef> captured = new ArrayList<>();
    List<Class<?>> capturedTypes = new ArrayList<>();
    for (Field field : fields.values()) {
      Type.Instance owner = (Type.Instance) Type.of(hidden);
      captured.add(new FieldRef(owner, field.getName(), Type.of(field.getType()), false));
      capturedTypes.add(field.getType());
    }
    String factory = MethodType.methodType(interfaces[0], capturedTypes).toMethodDescriptorString();
    LambdaSite found = null;
    for (LambdaSite site : sites(maker)) {
      Handle target = site.target();
      if (site.instruction().desc.equals(factory)
          && targets.contains(target.getOwner() + "." + target.getName() + target.getDesc())) {
        if (found != null && !found.behavesAs(site)) {
          return null;
        }
        found = site;
      }
    }
    return found == null ? null : new LambdaClass(found, captured);
  }

  /** Whether any lambda's class may name this method: to construct, box or unbox. */
  private static boolean isPlumbing(String method) {
    return method.contains(".<init>(")
        || (method.startsWith("java/lang/")
            && (method.contains(".valueOf(") || method.contains("Value()")));
  }

  private static List<LambdaSite> sites(ClassInfo maker) {
    ClassNode whole = new ClassNode();
    maker.reader().accept(whole, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    List<LambdaSite> sites = new ArrayList<>();
    for (MethodNode method : whole.methods) {
      for (AbstractInsnNode instruction : method.instructions) {
        LambdaSite site =
            instruction instanceof InvokeDynamicInsnNode dynamic
                ? LambdaSite.of(maker, dynamic)
                : null;
        if (site != null) {
          sites.add(site);
        }
      }
    }
    return sites;
  }
}
