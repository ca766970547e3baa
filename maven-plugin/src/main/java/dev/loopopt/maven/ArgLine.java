package dev.loopopt.maven;

import java.util.ArrayList;
import java.util.List;
import org.codehaus.plexus.util.cli.CommandLineUtils;

/** Edits JVM flags that are quoted as Surefire reads them. */
final class ArgLine {
  private ArgLine() {}

  /** Appends flags, and drops any that a repeated goal left: the same, or with the given start. */
  @SuppressWarnings("deprecation") // Its replacement leaves an apostrophe unquoted.
  static String with(String line, String replacedStart, List<String> added) {
    try {
      List<String> flags = new ArrayList<>(List.of(CommandLineUtils.translateCommandline(line)));
      flags.removeIf(flag -> flag.startsWith(replacedStart) || added.contains(flag));
      flags.addAll(added);
      List<String> quoted = new ArrayList<>();
      for (String flag : flags) {
        quoted.add(CommandLineUtils.quote(flag));
      }
      return String.join(" ", quoted);
    } catch (Exception e) {
      throw new IllegalArgumentException(
          "cannot add the agent to '" + line + "': " + e.getMessage(), e);
    }
  }
}
