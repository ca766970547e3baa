package dev.loopopt.bytecode.lift;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.bytecode.lift.Subject.Mode;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Stmt.Check.Reason;
import dev.loopopt.ir.Walk;
import dev.loopopt.ir.text.Printer;
import dev.loopopt.remark.Declined;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Runs each public method of the sources in {@code lift/} with and without its loops lifted. A
 * lifted loop must run all but its last iteration, unless the method's name starts with "cold".
 */
class LifterTest {
  private static final Map<String, Map<String, byte[]>> COMPILED = new HashMap<>();

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "Flows, JAVAC, LIVE",
    "Flows, ECJ, STATIC",
    "Flows, FRAMELESS, LIVE",
    "Numbers, JAVAC, STATIC",
    "Numbers, ECJ, LIVE",
    "Containers, JAVAC, LIVE",
    "Containers, ECJ, LIVE",
    "Callers, JAVAC, LIVE",
    "Callers, ECJ, LIVE",
    "Callers, FRAMELESS, LIVE"
  })
  void liftedLoopsMatchTheOriginals(String source, Dialect dialect, Mode mode) throws Exception {
    Subject original = subject(source, dialect, Mode.UNTOUCHED);
    Subject subject = subject(source, dialect, mode);
    List<String> methods =
        Arrays.stream(original.loadClass(source).getDeclaredMethods())
            .filter(method -> Modifier.isPublic(method.getModifiers()))
            .map(method -> method.getName())
            .sorted()
            .toList();
    for (String method : methods) {
      assertEquals(original.run(method), subject.run(method), method);
      assertFalse(subject.outermost(method).isEmpty(), method);
      for (InterpretedSite site : subject.outermost(method)) {
        String ir = Printer.print(site.lifted());
        assertTrue(site.iterations() > 0, ir);
        assertEquals(method.startsWith("cold"), site.visits() > 1, ir);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          prints         | LIVE   | a call to java.lang.StringBuilder.append
          allocates      | LIVE   | a new array
          readsVolatile  | LIVE   | the volatile field Refusals.cancelled
          storesRow      | LIVE   | a store into an array of references
          catches        | LIVE   | an exception handler inside the loop
          locks          | LIVE   | a synchronized block inside the loop
          callsLocked    | LIVE   | a call to Refusals.locked
          recurses       | LIVE   | a recursive or deep call to Refusals.depth in Refusals.depth
          innerPrints    | LIVE   | a call to java.lang.StringBuilder.append
          readsLazy      | LIVE   | the field Refusals$Lazy.value, whose class may not be initialized
          callsUnloaded  | LIVE   | a call to Refusals$Unloaded.get
          strictFunction | LIVE   | a call to java.lang.StrictMath.exp
          directBuffer   | LIVE   | a direct, read-only or view buffer
          keepsBox       | LIVE   | an object kept for the next iteration
          callsOther     | STATIC | a call to Refusals$Other.twice
          readsOther     | STATIC | the field Refusals$Other.value, whose class may not be initialized
          """)
  void aRefusalNamesItsCause(String method, Mode mode, String detail) throws Exception {
    Subject subject = subject("Refusals", Dialect.JAVAC, mode);
    assertEquals(
        subject("Refusals", Dialect.JAVAC, Mode.UNTOUCHED).run(method), subject.run(method));
    Declined declined = subject.outermost(method).get(0).declined();
    assertEquals(detail, declined.getMessage());
    assertTrue(declined.line() > 0);
  }

  @ParameterizedTest
  @EnumSource(Dialect.class)
  void anInnerLoopStartsWithItsTest(Dialect dialect) throws Exception {
    Loop root = site("Flows", dialect, "product").root();
    assertEquals(Reason.EXIT, ((Stmt.Check) root.body().statements().get(0)).reason());
    assertFalse(Walk.has(root.body(), Stmt.If.class));
    List<Loop> inner = Walk.all(root.body(), Loop.class);
    assertEquals(List.of(1, 2), inner.stream().map(loop -> loop.carried().size()).toList());
    for (Loop loop : inner) {
      assertEquals(loop.carried(), ((Stmt.Break) loop.body().statements().get(0)).values());
    }
  }

  @ParameterizedTest
  @EnumSource(Dialect.class)
  void pureConditionsShareOneBranch(Dialect dialect) throws Exception {
    List<Stmt.If> branches =
        Walk.all(site("Flows", dialect, "shortCircuits").root(), Stmt.If.class);
    assertEquals(1, branches.size());
    assertEquals(List.of(), branches.get(0).results());
  }

  @Test
  void checksTellWhyTheOriginalTakesOver() throws Exception {
    InterpretedSite site = site("Callers", Dialect.JAVAC, "throughInterface");
    List<String> checks =
        Walk.all(site.root(), Stmt.Check.class).stream()
            .map(check -> check.reason() + " " + check.detail())
            .toList();
    assertTrue(checks.contains("ASSUMPTION an object of class Callers$Dense"), checks.toString());
    assertTrue(checks.contains("THROW a throw"), checks.toString());
  }

  private InterpretedSite site(String source, Dialect dialect, String method) throws Exception {
    Subject subject = subject(source, dialect, Mode.LIVE);
    subject.run(method);
    return subject.outermost(method).get(0);
  }

  private Subject subject(String source, Dialect dialect, Mode mode) throws IOException {
    Map<String, byte[]> classes = COMPILED.get(source + dialect);
    if (classes == null) {
      classes = dialect.compile(source, folder);
      COMPILED.put(source + dialect, classes);
    }
    return new Subject(source, classes, dialect, mode);
  }
}
