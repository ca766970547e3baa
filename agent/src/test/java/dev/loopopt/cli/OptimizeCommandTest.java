package dev.loopopt.cli;

import static dev.loopopt.cli.Fixtures.COLUMNS;
import static dev.loopopt.cli.Fixtures.MOODY;
import static dev.loopopt.cli.Fixtures.content;
import static dev.loopopt.cli.Fixtures.hasKernel;
import static dev.loopopt.cli.Outcome.java;
import static dev.loopopt.cli.Outcome.loopopt;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OptimizeCommandTest {
  private static final String MANIFEST = "META-INF/MANIFEST.MF";
  private static final String MAIN = "programs.cli.Columns";

  private Path folder;
  private Path in;
  private Path out;

  @BeforeEach
  void choosePathsWithSpaces(@TempDir Path temporary) throws IOException {
    folder = Files.createDirectory(temporary.resolve("my files, 100%"));
    in = folder.resolve("an app.jar");
    out = folder.resolve("a fast app.jar");
  }

  @Test
  void aJarChangesOnlyInItsOptimizedClasses() throws Exception {
    String manifest = "Manifest-Version: 1.0\nMain-Class: " + MAIN + "\n\n";
    Files.write(
        in,
        Zips.of(
            MANIFEST,
            manifest,
            "z/",
            "",
            "z/data",
            "\0\377",
            COLUMNS,
            content(COLUMNS),
            MOODY,
            content(MOODY)));
    loopopt("optimize", in, "-o", out).says("1 of 2 loops optimized, in 1 of 2 classes");
    assertEquals(Zips.layout(in), Zips.layout(out));
    assertEquals(List.of(COLUMNS), changedEntries());
    assertEquals(java("-jar", in).says(), java("-jar", out));
  }

  @Test
  void outputIsReproducibleAndASecondPassChangesNothing() throws IOException {
    Files.write(in, Zips.of(COLUMNS, content(COLUMNS)));
    loopopt("optimize", in, "-o", out).says("1 of 2 loops");
    loopopt("optimize", in, "-o", in).says("1 of 2 loops");
    assertEquals(-1, Files.mismatch(in, out));
    loopopt("optimize", in, "-o", in).says("1 already rewritten");
    assertEquals(-1, Files.mismatch(in, out));
    assertEquals(List.of(out, in), files());
  }

  @Test
  void aModularMultiReleaseJarStillRunsAsAModule() throws Exception {
    Path classes = folder.resolve("classes");
    Path newer = folder.resolve("newer");
    Fixtures.copy(COLUMNS, classes);
    Fixtures.copy(COLUMNS, newer);
    Path module = Files.writeString(folder.resolve("module-info.java"), "module app {}");
    tool("javac", "--release", "17", "-d", classes, module);
    tool("jar", "-cfe", in, MAIN, "-C", classes, ".", "--release", "21", "-C", newer, ".");
    loopopt("optimize", in, "-o", out).says();
    assertEquals(Zips.layout(in), Zips.layout(out));
    assertEquals(List.of(COLUMNS, "META-INF/versions/21/" + COLUMNS), changedEntries());
    assertEquals(java("-p", in, "-m", "app").says(), java("-p", out, "-m", "app"));
  }

  @Test
  void aSpringBootJarKeepsItsLaunchScriptAndItsStoredLibraries() throws IOException {
    String script = "#!/bin/sh\nexec java -jar \"$0\"\n";
    String library = new String(Zips.of(COLUMNS, content(COLUMNS)), ISO_8859_1);
    String application = "BOOT-INF/classes/" + COLUMNS;
    byte[] zip = Zips.of(application, content(COLUMNS), "BOOT-INF/lib/a.jar", library);
    Files.writeString(in, script + new String(zip, ISO_8859_1), ISO_8859_1);
    assertTrue(in.toFile().setExecutable(true));
    loopopt("optimize", in, "-o", out).complains(0, "nested jars are left as they are");
    assertEquals(Zips.layout(in), Zips.layout(out));
    assertEquals(List.of(application), changedEntries());
    assertTrue(Files.readString(out, ISO_8859_1).startsWith(script + "PK"));
    assertTrue(Files.isExecutable(out));
  }

  @Test
  void corruptAndTooNewClassesAreCopiedWithAWarning() throws IOException {
    String good = content(COLUMNS);
    String tooNew = good.substring(0, 6) + "\0\310" + good.substring(8);
    String badMagic = "\0" + good.substring(1);
    Files.write(
        in,
        Zips.of(
            "Cut.class",
            good.substring(0, 300),
            "Empty.class",
            "",
            "Magic.class",
            badMagic,
            "New.class",
            tooNew,
            COLUMNS,
            good));
    loopopt("optimize", in, "-o", out)
        .complains(
            0,
            "Cut.class is left unchanged: not a valid class",
            "Empty.class is left unchanged: not a valid class",
            "Magic.class is left unchanged: not a valid class",
            "New.class is left unchanged: its class-file version, 200, is too new");
    assertEquals(List.of(COLUMNS), changedEntries());
  }

  @Test
  void aSignedJarIsRefusedButMayBeExplained() throws IOException {
    assertRefused(Zips.of("META-INF/ACME.SF", "", COLUMNS, content(COLUMNS)), "is signed");
    loopopt("explain", in).says("1 of 2 loops");
  }

  @ParameterizedTest
  @ValueSource(strings = {"../up", "a/../../up", "/absolute", "..\\up", "C:\\drive"})
  void anEntryThatEscapesIsRefused(String name) throws IOException {
    assertRefused(Zips.of(name, "text"), name + " would unpack outside");
  }

  @Test
  void anOversizedOrDamagedArchiveIsRefused() throws IOException {
    assertRefused(Zips.misstate(Zips.of("big", "x"), Zips.SIZE, 3 << 30), "limit of 2 GB");
    assertRefused("plain text".getBytes(ISO_8859_1), "is not a jar");
    assertRefused(Zips.misstate(Zips.of("A.class", "xx"), Zips.SIZE, 1), "longer than its stated");
  }

  @Test
  void aFailureWhileWritingLosesNothing() throws IOException {
    byte[] damaged = Zips.misstate(Zips.of(COLUMNS, content(COLUMNS), "data", "x"), Zips.CRC, 0);
    assertRefused(damaged, "the entry data is damaged");
    loopopt("optimize", in, "-o", in).complains(1, "damaged");
    assertArrayEquals(damaged, Files.readAllBytes(in));
  }

  @Test
  void aFolderIsCopiedMergedOrRewrittenInPlace() throws IOException {
    Path classes = folder.resolve("classes");
    Path copy = folder.resolve("new/copy");
    Fixtures.copy(COLUMNS, classes);
    Files.writeString(classes.resolve("data"), "resource");
    loopopt("optimize", classes, "-o", copy).says();
    assertFalse(hasKernel(classes.resolve(COLUMNS)));
    assertTrue(hasKernel(copy.resolve(COLUMNS)));
    assertEquals("resource", Files.readString(copy.resolve("data")));

    Files.writeString(copy.resolve("mine"), "kept");
    loopopt("optimize", classes, "-o", copy, "--excludes", "*#sums").says("0 of 1 loops");
    assertFalse(hasKernel(copy.resolve(COLUMNS)));
    assertEquals("kept", Files.readString(copy.resolve("mine")));

    loopopt("optimize", classes, "-o", classes).says();
    assertTrue(hasKernel(classes.resolve(COLUMNS)));
    loopopt("optimize", classes, "-o", classes.resolve("in")).complains(1, "inside the input");
    loopopt("optimize", classes, "-o", copy.resolve("mine")).complains(1, "is a file");
  }

  @Test
  void oneClassIsRewritten() throws IOException {
    Path file = Fixtures.classes().resolve(COLUMNS);
    Path copy = folder.resolve("Columns.class");
    loopopt("optimize", file, "-o", copy, "--verbose", "1").complains(0, "#sums:18: applied");
    assertTrue(hasKernel(copy));
    loopopt("optimize", file, "-o", folder).complains(1, "it is a folder");
  }

  /** The refusal leaves an earlier output, and no other file. */
  private void assertRefused(byte[] archive, String reason) throws IOException {
    Files.write(in, archive);
    Files.writeString(out, "earlier output");
    loopopt("optimize", in, "-o", out).complains(1, reason);
    assertEquals("earlier output", Files.readString(out));
    assertEquals(List.of(out, in), files());
  }

  private List<String> changedEntries() throws IOException {
    Map<String, String> before = Zips.contents(in);
    Map<String, String> after = Zips.contents(out);
    List<String> changed =
        after.keySet().stream().filter(name -> !after.get(name).equals(before.get(name))).toList();
    changed.forEach(name -> assertTrue(hasKernel(after.get(name)), name));
    return changed;
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    }
  }

  private static void tool(String name, Object... arguments) {
    String[] words = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
    assertEquals(0, ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, words));
  }
}
