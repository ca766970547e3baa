package dev.loopopt.bytecode.aot;

import dev.loopopt.bytecode.emit.ClassFile;
import dev.loopopt.bytecode.emit.SyntheticMethods;
import dev.loopopt.bytecode.flow.Local;
import dev.loopopt.bytecode.flow.MethodFlow;
import dev.loopopt.bytecode.flow.NaturalLoop;
import dev.loopopt.bytecode.lift.EntryValues;
import dev.loopopt.bytecode.lift.Lifter;
import dev.loopopt.bytecode.lift.program.StaticProgram;
import dev.loopopt.bytecode.site.Sites;
import dev.loopopt.ir.Routine;
import dev.loopopt.plan.Plan;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.remark.Remark;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.CodeSizeEvaluator;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Adds kernels to one class, and a site in front of each loop that has one. */
public final class ClassRewriter {
  /** Which loops get kernels, and what these are. */
  public interface Policy {
    boolean selects(Remark.Place loop);

    /** Plans a lifted loop, or throws {@link Declined}. */
    Plan.Kernel plan(Routine lifted, Remark.Place loop);
  }

  private record Site(NaturalLoop loop, MethodInsnNode gate, MethodInsnNode kernel) {}

  private final ClassFile file;
  private final ClassNode source;
  private final ClassNode home;
  private final StaticProgram program;
  private final Policy policy;
  private final Consumer<Remark> remarks;
  private int kernels;

  /** Any other class may differ at run time, so the lifter is shown none. */
  public ClassRewriter(byte[] bytes, Policy policy, Consumer<Remark> remarks) {
    this.file = new ClassFile(bytes);
    this.source = file.node();
    this.home = canHoldMethods(source) ? source : companionOf(source);
    this.program = new StaticProgram(bytes, name -> null);
    this.policy = policy;
    this.remarks = remarks;
  }

  /** Rewrites every method, and returns whether any loop got a kernel. */
  public boolean run() {
    for (MethodNode method : List.copyOf(source.methods)) {
      if (!MethodFlow.loopsOf(source.name, method).isEmpty()) {
        for (Site site : plan(MethodFlow.of(source.name, method))) {
          BuildSites.insert(method, site.loop, site.gate, site.kernel);
        }
      }
    }
    return kernels > 0;
  }

  /** The class, marked as rewritten. */
  public byte[] toBytes() {
    Marker.addTo(source);
    return file.toBytes();
  }

  /** The class that holds the kernels of an interface that cannot, by internal name; or nothing. */
  public Map<String, byte[]> companions() {
    if (home.name.equals(source.name) || kernels == 0) {
      return Map.of();
    }
    ClassWriter writer = new ClassWriter(0);
    Marker.addTo(home);
    home.accept(writer);
    return Map.of(home.name, writer.toByteArray());
  }

  /** Leaves the method as it is, since lifting reads it. */
  private List<Site> plan(MethodFlow flow) {
    List<NaturalLoop> outerFirst = new ArrayList<>(flow.loops());
    outerFirst.sort(Comparator.comparingInt(loop -> loop.head().order()));
    CodeSizeEvaluator size = new CodeSizeEvaluator(null);
    flow.method().accept(size);
    int room = Sites.room(size.getMinSize());
    BitSet covered = new BitSet();
    List<Site> sites = new ArrayList<>();
    for (NaturalLoop loop : outerFirst) {
      Remark.Place place = new Remark.Place(file.binaryName(), flow.method().name, loop.line());
      if (covered.get(loop.head().order()) || !policy.selects(place)) {
        continue;
      }
      try {
        requireSite(loop, room);
        Routine lifted = lift(flow, loop);
        Plan.Kernel kernel = policy.plan(lifted, place);
        sites.add(compile(loop, kernel));
        room -= Sites.size(loop);
        if (!lifted.hasColdPath()) {
          covered.or(loop.blocks());
        }
        remarks.accept(
            Remark.applied(
                place, Remark.KERNEL, kernel.passes(), Remark.BYTECODE, kernel.guards()));
      } catch (Declined why) {
        remarks.accept(Remark.missed(place, why));
      } catch (RuntimeException | AssertionError | StackOverflowError fault) {
        remarks.accept(Remark.missed(place, new Declined(Cause.INTERNAL_ERROR, "" + fault, 0)));
      }
    }
    return sites;
  }

  /** The site is consulted on entry only, so the kernel may rely on how the loop starts. */
  private Routine lift(MethodFlow flow, NaturalLoop loop) {
    List<Integer> slots = loop.parameters().stream().map(Local::slot).toList();
    return EntryValues.substitute(Lifter.lift(flow, loop, program), slots, flow, loop);
  }

  private static void requireSite(NaturalLoop loop, int room) {
    String refusal = Sites.refusal(loop);
    if (refusal != null) {
      throw new Declined(Cause.CONTROL_FLOW, refusal, loop.line());
    }
    if (Sites.size(loop) > room) {
      throw new Declined(Cause.LIMIT, "the method has no room for a site", loop.line());
    }
  }

  private Site compile(NaturalLoop loop, Plan.Kernel kernel) {
    SyntheticMethods methods = new SyntheticMethods(source, home);
    Site site =
        new Site(
            loop,
            methods.add(kernel.gate(), BuildSites.GATE + kernels),
            methods.add(kernel.routine(), "kernel" + kernels));
    methods.commit();
    kernels++;
    return site;
  }

  /** An interface's default {@code serialVersionUID} depends on whether it has any method. */
  private static boolean canHoldMethods(ClassNode type) {
    return (type.access & Opcodes.ACC_INTERFACE) == 0
        || ((type.version & 0xFFFF) >= Opcodes.V1_8
            && type.methods.stream().anyMatch(method -> !method.name.equals("<clinit>")));
  }

  private static ClassNode companionOf(ClassNode type) {
    ClassNode companion = new ClassNode();
    int access = Opcodes.ACC_FINAL | Opcodes.ACC_SUPER | Opcodes.ACC_SYNTHETIC;
    companion.visit(type.version, access, type.name + "$loopopt", null, "java/lang/Object", null);
    return companion;
  }
}
