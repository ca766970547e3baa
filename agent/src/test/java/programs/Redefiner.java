package programs;

import java.io.InputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A second agent, which redefines an inlined class and then the loop's own, as a debugger does. */
public final class Redefiner {
  private static @Nullable Instrumentation instrumentation;

  private Redefiner() {}

  public static void premain(String options, Instrumentation given) {
    instrumentation = given;
  }

  public static void main(String[] args) throws Exception {
    Callee.apply(0);
    System.out.println(Host.run());
    redefine(Callee.class, "sqrt", "cbrt");
    System.out.println(Host.run());
    redefine(Host.class, "ceil", "rint");
    System.out.println(Host.run());
  }

  private static void redefine(Class<?> type, String from, String to) throws Exception {
    String resource = "/" + type.getName().replace('.', '/') + ".class";
    try (InputStream in = type.getResourceAsStream(resource)) {
      String file = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
      byte[] changed = file.replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
      Objects.requireNonNull(instrumentation).redefineClasses(new ClassDefinition(type, changed));
    }
  }

  static final class Callee {
    private Callee() {}

    static double apply(double x) {
      return Math.sqrt(x);
    }
  }

  static final class Host {
    private Host() {}

    static double run() {
      double[] values = new double[1000];
      Arrays.fill(values, 70);
      for (int i = 0; i < values.length; i++) {
        values[i] = Math.ceil(Callee.apply(values[i]));
      }
      return values[500];
    }
  }
}
