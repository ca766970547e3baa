package dev.loopopt.bytecode.inplace;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopopt.bytecode.Variant;
import dev.loopopt.options.Options;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TailRecursionTest {
  private static final List<String> CALLED =
      List.of("product", "collatz", "notLast", "divides", "guarded", "locked", "onObjects");

  private final Set<String> changed = new TreeSet<>();

  @ParameterizedTest
  @EnumSource
  void byDefaultNoStackTraceChanges(Variant variant) {
    byte[] original = variant.of(Recursions.class);
    Class<?> before = Variant.define(original, Map.of());
    Class<?> after = rewrite(original, "");
    assertEquals(Set.of("productOf", "steps", "endless", "own"), changed);
    for (String method : CALLED) {
      for (int n : new int[] {0, 1, 2, 26, 300}) {
        assertEquals(Variant.observe(before, method, n), Variant.observe(after, method, n), method);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void forcingAddsMethodsThatCanThrow(Variant variant) throws ReflectiveOperationException {
    Class<?> after = rewrite(variant.of(Recursions.class), "passes=+tail-recursion");
    assertEquals(Set.of("productOf", "steps", "endless", "own", "divides", "fill"), changed);
    assertEquals(Recursions.onObjects(300), call(after, "onObjects", 300));
    assertEquals(Recursions.divides(301), call(after, "divides", 301));
    assertInstanceOf(ArithmeticException.class, thrown(after, "divides", 300));
  }

  @Test
  void deepRecursionEndsAndEndlessRecursionOverflows() throws ReflectiveOperationException {
    Class<?> after = rewrite(Variant.AS_COMPILED.of(Recursions.class), "");
    long product = 1;
    for (int n = 1_000_000; n > 0; n--) {
      product *= n | 1;
    }
    assertEquals(product + 1_000_000, call(after, "product", 1_000_000));
    assertInstanceOf(StackOverflowError.class, thrown(after, "endless", 0));
  }

  @Test
  void canBeDisabled() {
    rewrite(Variant.AS_COMPILED.of(Recursions.class), "passes=-tail-recursion");
    assertEquals(Set.of(), changed);
  }

  private Class<?> rewrite(byte[] original, String options) {
    return Variant.define(
        TailRecursion.rewrite(original, Options.parse(options), said -> changed.add(said.method())),
        Map.of());
  }

  private static Throwable thrown(Class<?> type, String name, int n) {
    return assertThrows(InvocationTargetException.class, () -> call(type, name, n)).getCause();
  }

  private static Object call(Class<?> type, String name, int n)
      throws ReflectiveOperationException {
    Method method = type.getDeclaredMethod(name, int.class);
    method.setAccessible(true);
    return method.invoke(null, n);
  }
}
