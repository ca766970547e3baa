package programs;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import kotlin.collections.ArraysKt;
import scala.collection.ArrayOps;
import scala.util.hashing.MurmurHash3$;

/** Runs the scenario that its first argument names, on code that others wrote and compiled. */
public final class Libraries {
  private Libraries() {}

  public static void main(String[] args) throws Exception {
    int[] numbers = new int[3000];
    Arrays.setAll(numbers, i -> i * i % 1009);
    System.out.println(
        switch (args[0]) {
          case "kotlin" -> kotlin(numbers);
          case "scala" -> scala(numbers);
          default -> verify(Path.of(args[1]));
        });
  }

  private static Object kotlin(int[] numbers) {
    ArraysKt.reverse(numbers);
    return List.of(
        ArraysKt.sum(numbers),
        ArraysKt.maxOrThrow(numbers),
        ArraysKt.indexOf(numbers, 4),
        ArraysKt.average(numbers));
  }

  private static Object scala(int[] numbers) {
    byte[] bytes = Arrays.toString(numbers).getBytes(StandardCharsets.UTF_8);
    return List.of(
        MurmurHash3$.MODULE$.bytesHash(bytes, 1),
        MurmurHash3$.MODULE$.stringHash(Arrays.toString(numbers)),
        ArrayOps.indexOf$extension(numbers, 4, 3));
  }

  /** Has the JVM verify each class of a jar whose dependencies are present. Runs none of them. */
  private static int verify(Path jar) throws Exception {
    int verified = 0;
    try (JarFile file = new JarFile(jar.toFile());
        URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
      for (JarEntry entry : Collections.list(file.entries())) {
        String name = entry.getName().replace('/', '.');
        try {
          if (name.endsWith(".class") && !name.contains("-")) {
            Class<?> type = loader.loadClass(name.substring(0, name.lastIndexOf('.')));
            verified += type.getDeclaredMethods().length > 0 ? 1 : 0;
          }
        } catch (NoClassDefFoundError optionalDependency) {
          // The class links neither with sites nor without.
        }
      }
    }
    return verified;
  }
}
