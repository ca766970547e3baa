package dev.loopopt.agent.log;

import dev.loopopt.profile.Profile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The hot loops of earlier runs, to which this run adds its own. */
final class ProfileFile {
  private final Path file;
  private final Map<String, Profile.HotLoop> loops = new TreeMap<>();
  private final Set<String> classes = new HashSet<>();

  /** Reads the file if there is one. */
  ProfileFile(Path file) throws IOException {
    this.file = file;
    if (Files.exists(file)) {
      for (Profile.HotLoop loop : Profile.read(file).loops()) {
        loops.put(key(loop), loop);
        if (loop.compiled()) {
          classes.add(loop.className());
        }
      }
    }
  }

  boolean hasKernelsIn(String className) {
    return classes.contains(className);
  }

  /** Forgets the loop's entry if its method has changed since, and returns whether it did. */
  synchronized boolean dropIfStale(Profile.HotLoop loop) {
    boolean stale = find(loop).fingerprint() != loop.fingerprint();
    if (stale) {
      loops.remove(key(loop));
    }
    return stale;
  }

  /** The loop's entry, or else the blank one given. */
  synchronized Profile.HotLoop find(Profile.HotLoop blank) {
    return loops.getOrDefault(key(blank), blank);
  }

  /** Writes this run's loops, and keeps the entries of loops that it did not reach. */
  synchronized void write(List<Outcome> outcomes) throws IOException {
    for (Outcome outcome : outcomes) {
      Profile.HotLoop loop = outcome.profiled();
      loops.put(key(loop), loop);
    }
    Profile.of(new ArrayList<>(loops.values())).write(file);
  }

  private static String key(Profile.HotLoop loop) {
    return loop.className() + "#" + loop.method() + "#" + loop.ordinal();
  }
}
