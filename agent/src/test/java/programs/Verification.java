package programs;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Has the JVM verify each class of some jars and folders, and prints how many link. It runs none of
 * them. A {@link VerifyError} ends it.
 */
public final class Verification {
  private Verification() {}

  public static void main(String[] args) throws Exception {
    URL[] path = new URL[args.length];
    for (int i = 0; i < args.length; i++) {
      path[i] = Path.of(args[i]).toUri().toURL();
    }
    int linked = 0;
    try (URLClassLoader loader = new URLClassLoader(path)) {
      for (String entry : args) {
        for (String name : classNames(Path.of(entry))) {
          linked += links(name, loader) ? 1 : 0;
        }
      }
    }
    System.out.println(linked);
  }

  private static boolean links(String name, ClassLoader loader) throws ClassNotFoundException {
    try {
      return loader.loadClass(name).getDeclaredMethods() != null;
    } catch (NoClassDefFoundError
        | IncompatibleClassChangeError
        | SecurityException missingOrClashing) {
      return false;
    }
  }

  private static List<String> classNames(Path entry) throws IOException {
    try (FileSystem jar = Files.isDirectory(entry) ? null : FileSystems.newFileSystem(entry)) {
      Path root = jar == null ? entry : jar.getPath("/");
      try (Stream<Path> files = Files.walk(root)) {
        return files
            .map(file -> root.relativize(file).toString().replaceAll("[/\\\\]", "."))
            .filter(name -> name.endsWith(".class") && !name.contains("-"))
            .map(name -> name.substring(0, name.lastIndexOf('.')))
            .toList();
      }
    }
  }
}
