package dev.loopopt.agent.load;

import dev.loopopt.agent.site.Holders;
import dev.loopopt.agent.site.LoopInfo;
import dev.loopopt.agent.site.Services;
import dev.loopopt.agent.site.Site;
import dev.loopopt.agent.site.SiteTable;
import dev.loopopt.bytecode.emit.SyntheticMethods;
import dev.loopopt.bytecode.flow.MethodFlow;
import dev.loopopt.bytecode.flow.NaturalLoop;
import dev.loopopt.bytecode.site.Fingerprint;
import dev.loopopt.bytecode.site.SiteCall;
import dev.loopopt.bytecode.site.Sites;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.remark.Remark;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodNode;

/** Gives the loops of one class their sites. Its other methods are copied as they are. */
final class Instrumenter extends ClassVisitor {
  /** Each costs a stack slot or two in every method handle on the way to the kernel. */
  private static final int MAX_PARAMETERS = 60;

  private static final int MAX_LOOPS = 200;

  private final Services services;
  private final String owner;
  private final Holders holders;
  private final Map<Integer, MethodShape> chosen = new HashMap<>();
  private final List<Site> sites = new ArrayList<>();
  private int position;

  private Instrumenter(ClassWriter writer, Services services, String owner, Holders holders) {
    super(Opcodes.ASM9, writer);
    this.services = services;
    this.owner = owner;
    this.holders = holders;
  }

  /** Returns the new class file, or null if nothing changed. */
  static byte @Nullable [] instrument(
      Services services,
      SiteTable table,
      ClassLoader loader,
      @Nullable ProtectionDomain domain,
      byte[] bytes,
      List<MethodShape> methods) {
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    String owner = reader.getClassName();
    Holders holders = new Holders(services.internals(), loader, domain, owner);
    Instrumenter instrumenter = new Instrumenter(writer, services, owner, holders);
    for (MethodShape method : methods) {
      if ((method.works() || services.options().compileAlways())
          && !method.name().startsWith(SyntheticMethods.PREFIX)
          && services.options().selects(owner.replace('/', '.'), method.name())) {
        instrumenter.chosen.put(method.position(), method);
      }
    }
    reader.accept(instrumenter, ClassReader.EXPAND_FRAMES);
    if (instrumenter.sites.isEmpty()) {
      return null;
    }
    byte[] result = writer.toByteArray();
    holders.link(instrumenter.sites);
    table.add(instrumenter.sites);
    return result;
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    MethodVisitor out = super.visitMethod(access, name, descriptor, signature, exceptions);
    MethodShape shape = chosen.get(position++);
    if (shape == null) {
      return out;
    }
    return new MethodNode(Opcodes.ASM9, access, name, descriptor, signature, exceptions) {
      @Override
      public void visitEnd() {
        addSites(this, Sites.room(shape.codeLength()));
        accept(out);
      }
    };
  }

  /** Outer loops come first, so they have the first claim on the method's room. */
  private void addSites(MethodNode method, int room) {
    MethodFlow flow = MethodFlow.of(owner, method);
    if (flow.loops().size() > MAX_LOOPS) {
      Remark.Place place =
          new Remark.Place(owner.replace('/', '.'), method.name, flow.loops().get(0).line());
      String detail = "a method with more than " + MAX_LOOPS + " loops";
      services.journal().accept(Remark.missed(place, new Declined(Cause.LIMIT, detail, 0)));
      return;
    }
    long fingerprint = Fingerprint.of(method);
    List<NaturalLoop> loops = outermostFirst(flow.loops());
    int first = sites.size();
    int left = room;
    for (NaturalLoop loop : loops) {
      Site parent = null;
      for (int i = first; i < sites.size(); i++) {
        parent = loops.get(i - first).contains(loop.head()) ? sites.get(i) : parent;
      }
      Declined refusal = refusal(loop, left);
      LoopInfo info = LoopInfo.of(flow, loop, fingerprint);
      if (refusal == null) {
        SiteCall call = holders.callTo(sites.size(), info.descriptor());
        Sites.insert(method, loop, call, loop.innermost() ? null : holders.latch(sites.size()));
        left -= Sites.size(loop);
      }
      sites.add(new Site(services, info, holders, sites.size(), parent, refusal));
    }
  }

  private static @Nullable Declined refusal(NaturalLoop loop, int room) {
    String obstacle = Sites.refusal(loop);
    if (obstacle != null) {
      return new Declined(Cause.CONTROL_FLOW, obstacle, 0);
    } else if (loop.parameters().size() > MAX_PARAMETERS) {
      return new Declined(Cause.LIMIT, "more than " + MAX_PARAMETERS + " live variables", 0);
    } else if (Sites.size(loop) > room) {
      return new Declined(Cause.LIMIT, "a method that a site would make too long to compile", 0);
    }
    return null;
  }

  /** A header dominates those of its inner loops, so it is earlier in block order. */
  private static List<NaturalLoop> outermostFirst(List<NaturalLoop> loops) {
    List<NaturalLoop> sorted = new ArrayList<>();
    for (NaturalLoop loop : loops) {
      int at = sorted.size();
      while (at > 0 && sorted.get(at - 1).head().order() > loop.head().order()) {
        at--;
      }
      sorted.add(at, loop);
    }
    return sorted;
  }
}
