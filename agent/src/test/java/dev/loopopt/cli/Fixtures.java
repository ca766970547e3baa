package dev.loopopt.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import programs.cli.Columns;

/** Where the compiled programs are. */
final class Fixtures {
  static final String COLUMNS = "programs/cli/Columns.class";
  static final String MOODY = "programs/cli/Moody.class";

  private Fixtures() {}

  static Path classes() {
    try {
      return Path.of(Columns.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A class file in the form that {@link Zips} takes. */
  static String content(String name) throws IOException {
    return Files.readString(classes().resolve(name), ISO_8859_1);
  }

  /** Copies a class to its place under a folder. */
  static Path copy(String name, Path root) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    return Files.copy(classes().resolve(name), root.resolve(name));
  }

  static boolean hasKernel(String content) {
    return content.contains("loopopt$kernel");
  }

  static boolean hasKernel(Path classFile) throws IOException {
    return hasKernel(Files.readString(classFile, ISO_8859_1));
  }
}
