package dev.loopopt.bytecode.lift.program;

import static dev.loopopt.ir.Exprs.select;

import dev.loopopt.bytecode.lift.structure.DeadEnd;
import dev.loopopt.ir.FieldRef;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Resolves and selects members as the JVM does (JVMS 5.4.3 to 5.4.6). Where the JVM would throw, or
 * would have to load a class first, the answer is a {@link DeadEnd}.
 */
public final class Linker {
  /** A field, with the class that declares it. */
  public record Field(ClassInfo owner, FieldNode node, FieldRef reference) {
    public boolean has(int access) {
      return (node.access & access) != 0;
    }

    @Override
    public String toString() {
      return owner + "." + node.name;
    }
  }

  /** A method without its code, with the class that declares it. */
  public record Method(ClassInfo owner, MethodNode node) {
    public boolean has(int access) {
      return (node.access & access) != 0;
    }

    @Override
    public String toString() {
      return owner + "." + node.name;
    }
  }

  private final Program program;

  /** Keeps references to one field equal even if its type is loaded meanwhile. */
  private final Map<FieldNode, Field> fields = new IdentityHashMap<>();

  public Linker(Program program) {
    this.program = program;
  }

  /** The IR type of a type named in {@code from}. Its class need not be loaded. */
  public Type type(ClassInfo from, org.objectweb.asm.Type type) {
    return switch (type.getDescriptor().charAt(0)) {
      case 'Z' -> Prim.BOOL;
      case 'B' -> Prim.BYTE;
      case 'C' -> Prim.CHAR;
      case 'S' -> Prim.SHORT;
      case 'I' -> Prim.INT;
      case 'J' -> Prim.LONG;
      case 'F' -> Prim.FLOAT;
      case 'D' -> Prim.DOUBLE;
      case '[' ->
          new Type.Array(
              type(from, org.objectweb.asm.Type.getType(type.getDescriptor().substring(1))));
      default -> {
        ClassInfo found = program.find(from, type.getInternalName());
        yield found != null ? found.type() : new Type.Instance(type.getInternalName(), null);
      }
    };
  }

  /** As {@link #type}, for a cast or a type test, which resolves the class. */
  public Type testedType(ClassInfo from, org.objectweb.asm.Type type) {
    org.objectweb.asm.Type leaf =
        type.getSort() == org.objectweb.asm.Type.ARRAY ? type.getElementType() : type;
    if (leaf.getSort() == org.objectweb.asm.Type.OBJECT) {
      ClassInfo tested = resolve(from, leaf.getInternalName());
      if (!program.isLoaded(tested)) {
        throw notLoaded(tested.name());
      }
    }
    return type(from, type);
  }

  public ClassInfo resolve(ClassInfo from, String name) {
    ClassInfo found = require(from, name);
    if (!from.canSee(found)) {
      throw DeadEnd.unsupported("the inaccessible class " + found);
    }
    return found;
  }

  public Field field(ClassInfo from, FieldInsnNode access) {
    ClassInfo named = resolve(from, access.owner);
    Field field = lookUpField(named, access.name, access.desc);
    boolean isStatic = access.getOpcode() <= Opcodes.PUTSTATIC;
    if (field == null
        || field.reference.isStatic() != isStatic
        || !canAccess(from, named, field.owner, field.node.access)
        || !program.reaches(field.owner, field.node.access)) {
      throw DeadEnd.unsupported("the inaccessible field " + named + "." + access.name);
    }
    return field;
  }

  /** The method that a call names, or null if it is missing or inaccessible. */
  public @Nullable Method method(ClassInfo from, MethodInsnNode call) {
    ClassInfo named = resolve(from, call.owner);
    Method method = inherited(named, call.name, call.desc);
    if (method == null) {
      List<Method> candidates = interfaceMethods(named, call.name, call.desc);
      method = candidates.isEmpty() ? null : candidates.get(0);
    }
    boolean links =
        method != null
            && named.has(Opcodes.ACC_INTERFACE) == call.itf
            && method.has(Opcodes.ACC_STATIC) == (call.getOpcode() == Opcodes.INVOKESTATIC)
            && canAccess(from, named, method.owner, method.node.access);
    return links ? method : null;
  }

  /** The method that runs on a receiver of exactly this class, or null if that is not plain. */
  public @Nullable Method select(ClassInfo receiver, Method resolved) {
    Method found = inherited(receiver, resolved.node.name, resolved.node.desc);
    if (found == null) {
      List<Method> defaults = interfaceMethods(receiver, resolved.node.name, resolved.node.desc);
      return defaults.size() == 1 ? defaults.get(0) : null;
    }
    boolean overrides =
        resolved.owner.has(Opcodes.ACC_INTERFACE)
            ? found.has(Opcodes.ACC_PUBLIC)
            : resolved.has(Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED)
                || found.owner.sharesPackageWith(resolved.owner);
    return overrides && !found.has(Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC) ? found : null;
  }

  /** The method that {@code invokespecial} runs. */
  public @Nullable Method selectSpecial(ClassInfo from, MethodInsnNode call, Method resolved) {
    ClassInfo named = require(from, call.owner);
    ClassInfo start = named == from || call.itf ? named : superclass(from);
    if (start == null) {
      return null;
    }
    return start == resolved.owner ? resolved : select(start, resolved);
  }

  public boolean isSubtype(ClassInfo type, ClassInfo ancestor) {
    Class<?> loaded = type.type().loaded();
    Class<?> loadedAncestor = ancestor.type().loaded();
    if (loaded != null && loadedAncestor != null) {
      return loadedAncestor.isAssignableFrom(loaded);
    }
    return supertypes(type).contains(ancestor);
  }

  private boolean canAccess(ClassInfo from, ClassInfo named, ClassInfo owner, int access) {
    if ((access & Opcodes.ACC_PRIVATE) != 0) {
      return from.sharesNestWith(owner);
    }
    if ((access & Opcodes.ACC_PUBLIC) != 0 || from.sharesPackageWith(owner)) {
      return true;
    }
    return (access & Opcodes.ACC_PROTECTED) != 0
        && isSubtype(from, owner)
        && ((access & Opcodes.ACC_STATIC) != 0 || isSubtype(named, from) || isSubtype(from, named));
  }

  private @Nullable Field lookUpField(ClassInfo type, String name, String descriptor) {
    for (FieldNode node : type.outline().fields) {
      if (node.name.equals(name) && node.desc.equals(descriptor)) {
        if (!fields.containsKey(node)) {
          Type held = type(type, org.objectweb.asm.Type.getType(descriptor));
          boolean isStatic = (node.access & Opcodes.ACC_STATIC) != 0;
          fields.put(node, new Field(type, node, new FieldRef(type.type(), name, held, isStatic)));
        }
        return fields.get(node);
      }
    }
    for (ClassInfo parent : parents(type)) {
      Field field = lookUpField(parent, name, descriptor);
      if (field != null) {
        return field;
      }
    }
    return null;
  }

  private @Nullable Method inherited(ClassInfo start, String name, String descriptor) {
    for (ClassInfo type = start; type != null; type = superclass(type)) {
      Method method = declared(type, name, descriptor);
      if (method != null) {
        return method;
      }
    }
    return null;
  }

  /** The maximally specific superinterface methods. */
  private List<Method> interfaceMethods(ClassInfo type, String name, String descriptor) {
    List<Method> all = new ArrayList<>();
    for (ClassInfo ancestor : supertypes(type)) {
      Method method =
          ancestor.has(Opcodes.ACC_INTERFACE) ? declared(ancestor, name, descriptor) : null;
      if (method != null && !method.has(Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC)) {
        all.add(method);
      }
    }
    List<Method> specific = new ArrayList<>();
    for (Method method : all) {
      boolean overridden = false;
      for (Method other : all) {
        overridden |= other.owner != method.owner && isSubtype(other.owner, method.owner);
      }
      if (!overridden) {
        specific.add(method);
      }
    }
    return specific;
  }

  private static @Nullable Method declared(ClassInfo type, String name, String descriptor) {
    for (MethodNode node : type.outline().methods) {
      if (node.name.equals(name) && node.desc.equals(descriptor)) {
        return new Method(type, node);
      }
    }
    return null;
  }

  /** The class itself and all that it extends or implements. */
  private Set<ClassInfo> supertypes(ClassInfo type) {
    Set<ClassInfo> all = new LinkedHashSet<>(List.of(type));
    for (ClassInfo parent : parents(type)) {
      all.addAll(supertypes(parent));
    }
    return all;
  }

  /** The direct superinterfaces, then the superclass: the order in which fields are looked up. */
  private List<ClassInfo> parents(ClassInfo type) {
    List<ClassInfo> parents = new ArrayList<>();
    for (String name : type.outline().interfaces) {
      parents.add(require(type, name));
    }
    ClassInfo superclass = superclass(type);
    if (superclass != null) {
      parents.add(superclass);
    }
    return parents;
  }

  private @Nullable ClassInfo superclass(ClassInfo type) {
    String name = type.outline().superName;
    return name == null ? null : require(type, name);
  }

  private ClassInfo require(ClassInfo from, String name) {
    ClassInfo found = program.find(from, name);
    if (found == null) {
      throw notLoaded(name);
    }
    return found;
  }

  private static DeadEnd notLoaded(String name) {
    return DeadEnd.unsupported("the class " + name.replace('/', '.') + ", which may not be loaded");
  }
}
