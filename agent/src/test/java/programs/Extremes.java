package programs;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;

/** Runs the scenario that its argument names: kernels where stack, heap or time is short. */
public final class Extremes {
  private static final int SIDE = 16;
  private static final int FRAMES = 1500;

  private static int framesLeft = FRAMES;
  private static int products;

  private Extremes() {}

  public static void main(String[] args) throws Exception {
    System.out.println(Extremes.class.getDeclaredMethod(args[0]).invoke(null));
  }

  /** Multiplies in each of the deepest frames, so that every step meets the stack's end. */
  static Object nearlyFullStack() throws Exception {
    double[][] a = new double[SIDE][SIDE];
    Arrays.stream(a).forEach(row -> Arrays.fill(row, 1));
    // The class loads first: on a full stack it would get no sites.
    Class.forName("programs.Product");
    FutureTask<Object> work = new FutureTask<>(() -> descend(a, new double[SIDE][SIDE]), "");
    new Thread(null, work, "deep", 256 << 10).start();
    work.get();
    return (products > 0) + " " + Product.checksum(40);
  }

  @SuppressWarnings("InfiniteRecursion") // It ends at the overflow.
  private static void descend(double[][] a, double[][] c) {
    try {
      descend(a, c);
    } catch (StackOverflowError full) {
      // This is the deepest frame.
    }
    if (framesLeft-- > 0) {
      c[1][1] = 0;
      Product.multiply(SIDE, a, a, c);
      products += c[1][1] == SIDE ? 1 : -FRAMES;
    }
  }

  /** The loops allocate nothing, so they must not need the copies that a kernel would like. */
  static Object nearlyFullHeap() {
    int sum = hash("x".repeat(5000));
    String text = "ab".repeat((int) (Runtime.getRuntime().maxMemory() / 5));
    return sum + " " + hash(text);
  }

  private static int hash(String text) {
    int hash = 0;
    for (int i = 0; i < text.length(); i++) {
      hash = 31 * hash + text.charAt(i);
    }
    return hash;
  }

  /** Leaves a daemon thread in a kernel that would run for hours. */
  static Object exitDuringKernel() throws InterruptedException {
    CountDownLatch compiled = new CountDownLatch(1);
    float[] values = new float[1 << 16];
    Thread worker =
        new Thread(
            () -> {
              decay(values, 100);
              compiled.countDown();
              decay(values, 1 << 28);
            });
    worker.setDaemon(true);
    worker.start();
    compiled.await();
    Thread.sleep(100);
    System.gc();
    return worker.isAlive();
  }

  private static void decay(float[] values, int steps) {
    for (int step = 0; step < steps; step++) {
      for (int i = 0; i < values.length; i++) {
        values[i] = values[i] > 1 ? values[i] / 3 : values[i] + 1;
      }
    }
  }

  /** Asks for safepoints while kernels of slow and of cache-missing operations run. */
  static Object safepoints() throws InterruptedException {
    int[] table = new int[1 << 25];
    int[] indices = new int[1 << 23];
    Arrays.setAll(indices, i -> (i * 0x9E3779B1) >>> 7);
    double[] tiny = new double[1 << 22];
    Arrays.fill(tiny, Double.MIN_NORMAL / 3);
    double[] results = new double[tiny.length];
    float[] values = new float[1 << 22];
    Runnable kernels =
        () -> {
          Product.checksum(700);
          decay(values, 10);
          lookUp(table, indices);
          roots(tiny, results);
        };
    for (int i = 0; i < 3; i++) {
      kernels.run();
    }
    Thread worker = new Thread(() -> List.of(kernels, kernels, kernels).forEach(Runnable::run));
    worker.start();
    while (worker.isAlive()) {
      ManagementFactory.getThreadMXBean().findDeadlockedThreads();
      Thread.sleep(1);
    }
    return "done";
  }

  private static int lookUp(int[] table, int[] indices) {
    int sum = 0;
    for (int i = 0; i < indices.length; i++) {
      sum += table[indices[i]];
    }
    return sum;
  }

  private static void roots(double[] from, double[] to) {
    for (int i = 0; i < from.length; i++) {
      to[i] = Math.sqrt(from[i]) / (from[i] * 0.5);
    }
  }

  /**
   * Drops two equal batches of loaders that see the JDK and nothing of the class path. Tells how
   * many are left, and what the second batch added to the heap, the classes and the machine code.
   */
  static Object isolatedLoaders() throws Exception {
    int batch = Integer.getInteger("loaders") / 2;
    int left = dropLoaders(batch);
    // Measuring loads classes of its own.
    footprint();
    long[] before = footprint();
    left += dropLoaders(batch);
    long[] after = footprint();
    return "%d %d %d %d"
        .formatted(left, after[0] - before[0], after[1] - before[1], after[2] - before[2]);
  }

  private static int dropLoaders(int count) throws Exception {
    List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      loaders.add(runIsolated());
    }
    // Later collections and cleaners free what the loaders kept alive.
    for (int i = 0; i < 4 || (i < 200 && !loaders.isEmpty()); i++) {
      System.gc();
      Thread.sleep(20);
      loaders.removeIf(loader -> loader.get() == null);
    }
    return loaders.size();
  }

  private static WeakReference<ClassLoader> runIsolated() throws Exception {
    URL[] path = {Product.class.getProtectionDomain().getCodeSource().getLocation()};
    try (URLClassLoader loader = new URLClassLoader(path, null)) {
      Class<?> type = loader.loadClass("programs.Product");
      type.asSubclass(Runnable.class).getConstructor().newInstance().run();
      return new WeakReference<>(loader);
    }
  }

  private static long[] footprint() throws IOException {
    // A buffer that another thread has just taken for its allocations counts as used.
    System.gc();
    return new long[] {
      ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
      ManagementFactory.getClassLoadingMXBean().getLoadedClassCount(),
      machineCodeBytes()
    };
  }

  /** Only kernels have pages that are executable, read-only and backed by no file. */
  private static long machineCodeBytes() throws IOException {
    Path maps = Path.of("/proc/self/maps");
    return (Files.exists(maps) ? Files.readAllLines(maps) : List.<String>of())
        .stream()
            .map(line -> line.strip().split("[ ]+", -1))
            .filter(fields -> fields.length == 5 && fields[1].equals("r-xp"))
            .map(fields -> fields[0].split("-", 2))
            .mapToLong(range -> Long.parseLong(range[1], 16) - Long.parseLong(range[0], 16))
            .sum();
  }
}
