package programs;

import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.DoubleUnaryOperator;

/** Runs the scenario that its argument names, and prints what a program could observe. */
public final class Scenarios {
  private static final long PATIENCE_MILLIS = 60_000;

  private Scenarios() {}

  public static void main(String[] args) throws Exception {
    System.out.println(Scenarios.class.getDeclaredMethod(args[0]).invoke(null));
  }

  static Object oneLongCall() {
    return Product.checksum(1100);
  }

  /** Too short to be sampled. The pauses give the compile thread time to open and compile. */
  static Object shortCalls() throws InterruptedException {
    for (int i = 0; i < 10; i++) {
      Product.checksum(4);
      Thread.sleep(150);
    }
    return "done";
  }

  static Object hotNest() throws Exception {
    return repeatUntilRemark("#multiply", () -> Product.checksum(Product.SIDE));
  }

  static Object plainClass() throws Exception {
    byte[] text = new byte[50_000];
    Arrays.fill(text, 100, 900, (byte) '\n');
    return repeatUntilRemark("#count", () -> Lines.count(text));
  }

  static Object plainClassAfterInput() throws Exception {
    System.out.println(" ".repeat(Lines.count(new byte[] {'\n'})));
    System.in.readAllBytes();
    return plainClass();
  }

  static Object receivers() {
    List<DoubleUnaryOperator> steps = List.of(x -> x + 2, x -> x * 3, Math::sqrt);
    double[] values = new double[5000];
    for (int i = 0; i < 30; i++) {
      map(values, steps.get(i % 3));
    }
    return values[77];
  }

  static Object virtualThread() throws Exception {
    FutureTask<Object> work = new FutureTask<>(Scenarios::hotNest);
    Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work);
    return work.get();
  }

  /** The loaders see the JDK and nothing of the class path. */
  static Object isolatedLoaders() throws Exception {
    List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
    for (int i = 0; i < Integer.getInteger("loaders", 10); i++) {
      loaders.add(runIsolated());
    }
    for (int i = 0; i < 50 && !loaders.isEmpty(); i++) {
      System.gc();
      Thread.sleep(20);
      loaders.removeIf(loader -> loader.get() == null);
    }
    return loaders.size() + " loaders left";
  }

  static Object nearlyFullStack() {
    // The class loads first: on a full stack it would get no sites.
    return new Product().getClass().getName() + " " + descend() + " " + Product.checksum(40);
  }

  static Object surroundings() throws NoSuchFieldException {
    Thread.currentThread().interrupt();
    LockSupport.unpark(Thread.currentThread());
    Product.checksum(40);
    boolean interrupted = Thread.interrupted();
    return List.of(
        interrupted,
        Thread.activeCount(),
        Product.class.getDeclaredMethods().length,
        Product.class.getDeclaredFields().length,
        String.class.getDeclaredField("value").trySetAccessible());
  }

  /** Makes the first visit to a site with the stack all but used up. */
  @SuppressWarnings("InfiniteRecursion") // It ends at the overflow.
  private static double descend() {
    try {
      return descend();
    } catch (StackOverflowError full) {
      double[][] a = {{1, 2}, {3, 4}};
      double[][] c = new double[2][2];
      Product.multiply(2, a, a, c);
      return c[1][1];
    }
  }

  private static WeakReference<ClassLoader> runIsolated() throws Exception {
    URL[] path = {Product.class.getProtectionDomain().getCodeSource().getLocation()};
    try (URLClassLoader loader = new URLClassLoader(path, null)) {
      Class<?> type = loader.loadClass("programs.Product");
      type.asSubclass(Runnable.class).getConstructor().newInstance().run();
      return new WeakReference<>(loader);
    }
  }

  private static void map(double[] values, DoubleUnaryOperator step) {
    for (int i = 0; i < values.length; i++) {
      values[i] = step.applyAsDouble(values[i]);
    }
  }

  /**
   * Repeats the work until the agent has printed this to the file of standard error, and a little
   * more.
   */
  private static Object repeatUntilRemark(String text, Callable<Object> work) throws Exception {
    Object first = work.call();
    long end = System.currentTimeMillis() + PATIENCE_MILLIS;
    for (boolean last = false; !last; ) {
      last = Files.readString(Path.of("err")).contains(text) || System.currentTimeMillis() > end;
      for (int i = 0; i < 50; i++) {
        if (!work.call().equals(first)) {
          throw new AssertionError();
        }
      }
    }
    return first;
  }

  /** Nothing here looks numeric as it loads. */
  static final class Lines {
    private Lines() {}

    static int count(byte[] text) {
      int lines = 0;
      for (int i = 0; i < text.length; i++) {
        lines += text[i] == '\n' ? 1 : 0;
      }
      return lines;
    }
  }
}
