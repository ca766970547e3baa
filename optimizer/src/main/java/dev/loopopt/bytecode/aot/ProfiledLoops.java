package dev.loopopt.bytecode.aot;

import dev.loopopt.bytecode.emit.ClassFile;
import dev.loopopt.bytecode.flow.MethodFlow;
import dev.loopopt.bytecode.flow.NaturalLoop;
import dev.loopopt.bytecode.site.Fingerprint;
import dev.loopopt.profile.Behaviour;
import dev.loopopt.profile.Profile;
import dev.loopopt.remark.Remark;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.tree.MethodNode;

/**
 * What a profile says of one class.
 *
 * @param loops the entry of each hot loop
 * @param stale the methods that have changed since the profile was recorded
 */
public record ProfiledLoops(Map<Remark.Place, Profile.HotLoop> loops, Set<String> stale) {
  public static final ProfiledLoops NONE = new ProfiledLoops(Map.of(), Set.of());

  /** Throws a {@link RuntimeException} for a corrupt class. */
  public static ProfiledLoops of(byte[] classFile, Profile profile) {
    ClassFile file = new ClassFile(classFile);
    String name = file.binaryName();
    List<Profile.HotLoop> entries =
        profile.loops().stream().filter(hot -> hot.className().equals(name)).toList();
    ProfiledLoops found = new ProfiledLoops(new HashMap<>(), new TreeSet<>());
    for (Profile.HotLoop hot : entries) {
      for (MethodNode method : file.node().methods) {
        if (hot.method().equals(method.name + method.desc)) {
          found.add(file, method, hot);
        }
      }
    }
    return found;
  }

  public long millis(Remark.Place loop) {
    Profile.HotLoop hot = loops.get(loop);
    return hot == null ? 0 : hot.millis();
  }

  public Behaviour behaviour(Remark.Place loop) {
    Profile.HotLoop hot = loops.get(loop);
    return hot == null ? Behaviour.UNKNOWN : hot.behaviour();
  }

  private void add(ClassFile file, MethodNode method, Profile.HotLoop hot) {
    if (hot.fingerprint() != Fingerprint.of(method)) {
      stale.add(method.name);
      return;
    }
    for (NaturalLoop loop : MethodFlow.loopsOf(file.node().name, method)) {
      if (loop.ordinal() == hot.ordinal()) {
        Remark.Place place = new Remark.Place(file.binaryName(), method.name, loop.line());
        loops.merge(place, hot, (a, b) -> a.millis() < b.millis() ? b : a);
      }
    }
  }
}
