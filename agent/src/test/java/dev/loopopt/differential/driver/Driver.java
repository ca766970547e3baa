package dev.loopopt.differential.driver;

import dev.loopopt.differential.generator.Dice;
import dev.loopopt.differential.generator.Program;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import samples.Fingerprint;

/**
 * Calls each named program a few dozen times, and prints a line per call: the result or exception,
 * and every field. The first call is ordinary, since the kernel is compiled for it. With {@code
 * -Dvalues=true}, arrays are printed instead of hashed.
 */
public final class Driver {
  /** Tells a JVM that ran the driver from one that refused its flags. */
  public static final String START = "driver started";

  /** Follows the last line of each program. */
  public static final String END = "end";

  private static final boolean PRINT_VALUES = Boolean.getBoolean("values");
  private static final List<Oddity> REPEATED =
      List.of(
          Oddity.NONE,
          Oddity.ALIASED_ARRAYS,
          Oddity.ALIASED_ARRAYS,
          Oddity.SHARED_ROW,
          Oddity.ODD_SCALAR);

  private final Class<?> program;
  private final Map<String, Class<?>> fields = new TreeMap<>();
  private final long seed;
  private final int extent;
  private final StringBuilder log = new StringBuilder();

  private Driver(Class<?> program) throws ReflectiveOperationException {
    this.program = program;
    seed = program.getField("SEED").getLong(null);
    extent = program.getField("EXTENT").getInt(null);
    for (Field field : program.getFields()) {
      if (!Modifier.isFinal(field.getModifiers())) {
        fields.put(field.getName(), field.getType());
      }
    }
  }

  public static void main(String[] names) throws ReflectiveOperationException {
    System.out.println(START);
    Watchdog watchdog = new Watchdog();
    watchdog.start();
    for (String name : names) {
      watchdog.watch(name);
      Driver driver = new Driver(Class.forName(Program.PACKAGE + "." + name));
      driver.exercise();
      System.out.println(driver.log + END);
    }
  }

  private void exercise() throws ReflectiveOperationException {
    Dice dice = new Dice(seed);
    call("first", new Inputs(fields, Values.QUIET, dice.between(extent / 2, extent), seed, seed));
    call(
        "long",
        new Inputs(fields, Values.RANDOM, dice.between(extent / 2, extent), seed + 1, seed));
    int modest = Math.min(extent / 2, 200);
    for (Values kind : Values.values()) {
      call(
          kind + " values",
          new Inputs(fields, kind, dice.between(modest / 2, modest), dice.bits(), seed));
      call(
          kind + " values, short",
          new Inputs(fields, kind, dice.between(0, 18), dice.bits(), seed));
    }
    for (int round = 0; round < 3; round++) {
      for (Oddity oddity : round == 0 ? List.of(Oddity.values()) : REPEATED) {
        long callSeed = dice.bits();
        // Only the last round unsettles what the kernel may have been specialized on.
        Inputs inputs =
            new Inputs(
                fields,
                dice.oneOf(Values.values()),
                dice.between(3, modest),
                callSeed,
                round == 2 ? callSeed : seed);
        if (oddity.spoil(inputs, callSeed)) {
          call(oddity + " " + round, inputs);
        }
      }
      if (round < 2) {
        findShortest(dice.between(modest / 4, modest / 2), dice.bits(), round == 1);
      }
    }
  }

  /**
   * Searches for the least length of one array, or of one row, at which the program does not throw.
   * A bounds guard that is off by one shows on the way.
   */
  private void findShortest(int n, long callSeed, boolean ofRow)
      throws ReflectiveOperationException {
    int tooShort = -1;
    for (int enough = Integer.MAX_VALUE; enough - 1 > tooShort; ) {
      Inputs inputs = new Inputs(fields, Values.ALIKE, n, callSeed, seed);
      if (inputs.arrays(callSeed).isEmpty()) {
        return;
      }
      String name = inputs.arrays(callSeed).get(0);
      Object[] holder = {inputs.values.get(name)};
      Object[] rows = ofRow && holder[0] instanceof Object[] matrix ? matrix : holder;
      int at = rows == holder ? 0 : new Dice(callSeed).between(0, n);
      enough = Math.min(enough, Array.getLength(rows[at]));
      int length = (tooShort + enough) / 2;
      rows[at] = Inputs.resized(rows[at], length);
      inputs.values.put(name, holder[0]);
      if (call(name + (rows == holder ? "" : "[" + at + "]") + " of length " + length, inputs)) {
        enough = length;
      } else {
        tooShort = length;
      }
    }
  }

  /** Returns whether the call ended without an exception. */
  private boolean call(String label, Inputs inputs) throws ReflectiveOperationException {
    Object instance = program.getConstructor().newInstance();
    for (String name : fields.keySet()) {
      program.getField(name).set(instance, inputs.values.get(name));
    }
    log.append(label).append(": ");
    boolean returned = true;
    try {
      log.append(describe(program.getMethod("run").invoke(instance)));
    } catch (InvocationTargetException e) {
      returned = false;
      logThrown(e.getCause());
    }
    for (String name : fields.keySet()) {
      if (!name.equals("operator") && !name.equals("text")) {
        log.append("; ")
            .append(name)
            .append('=')
            .append(describe(program.getField(name).get(instance)));
      }
    }
    log.append('\n');
    return returned;
  }

  /** On JDK 17, a buffer's message and frames depend on whether HotSpot has compiled its check. */
  private void logThrown(Throwable thrown) {
    StackTraceElement[] frames = thrown.getStackTrace();
    log.append(isOfBuffer(frames[0]) ? thrown.getClass() : thrown);
    for (StackTraceElement frame : frames) {
      if (!isOfBuffer(frame)) {
        log.append(" at ").append(frame.getMethodName()).append(':').append(frame.getLineNumber());
      }
      if (frame.getMethodName().equals("run")) {
        break;
      }
    }
  }

  private static boolean isOfBuffer(StackTraceElement frame) {
    return frame.getClassName().startsWith("java.nio.");
  }

  private static String describe(Object value) {
    if (value == null || !value.getClass().isArray()) {
      // A char may be a line break.
      return String.valueOf(value)
          .chars()
          .mapToObj(c -> c >= ' ' && c < 127 ? Character.toString(c) : "\\" + c)
          .collect(Collectors.joining());
    }
    if (!PRINT_VALUES) {
      return Long.toHexString(Fingerprint.of(value));
    }
    String[] elements = new String[Array.getLength(value)];
    Arrays.setAll(elements, i -> i + ":" + describe(Array.get(value, i)));
    return Arrays.toString(elements);
  }
}
