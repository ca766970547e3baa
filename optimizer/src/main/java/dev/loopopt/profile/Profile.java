package dev.loopopt.profile;

import dev.loopopt.remark.Documents;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** The hot loops of earlier runs. */
public record Profile(int version, List<HotLoop> loops) {
  public static final int VERSION = 1;

  /**
   * One hot loop.
   *
   * @param className the binary name
   * @param method the name followed by the descriptor
   * @param fingerprint of the method's code. An entry counts only while it is unchanged.
   * @param ordinal the loop's number in its method
   * @param millis the time that samples found in the loop
   * @param compiled whether the loop had a kernel at the end of the run
   * @param behaviour its trip counts and branch bias, and those of the loops inside it
   * @param receivers the classes of the objects, other than arrays, that were live at the loop
   */
  public record HotLoop(
      String className,
      String method,
      long fingerprint,
      int ordinal,
      long millis,
      boolean compiled,
      Behaviour behaviour,
      List<String> receivers) {
    public HotLoop {
      Objects.requireNonNull(className);
      Objects.requireNonNull(method);
      behaviour = Objects.requireNonNullElse(behaviour, Behaviour.UNKNOWN);
      receivers = List.copyOf(receivers);
    }
  }

  public Profile {
    loops = List.copyOf(loops);
  }

  public static Profile of(List<HotLoop> loops) {
    return new Profile(VERSION, loops);
  }

  /**
   * Reads a profile.
   *
   * @throws IOException whose message says what is wrong with a damaged file
   */
  public static Profile read(Path file) throws IOException {
    return Documents.read(file, Profile.class, VERSION);
  }

  public void write(Path file) throws IOException {
    Documents.write(file, Documents.json(this));
  }
}
