package dev.loopopt.agent;

import static dev.loopopt.agent.Launch.agent;
import static dev.loopopt.agent.Launch.classPath;
import static dev.loopopt.agent.Launch.origin;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.loopopt.remark.Remark;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import kotlin.collections.ArraysKt;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.jacoco.agent.rt.RT;
import org.jacoco.core.tools.ExecFileLoader;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.Mockito;
import org.objenesis.Objenesis;
import org.springframework.boot.loader.launch.JarLauncher;
import programs.Languages;
import programs.Mocked;
import programs.Product;
import programs.Scenarios;
import scala.util.hashing.MurmurHash3;

/** The agent with the tools, packagings and languages that programs come with. */
class DeploymentIT {
  private static final String ALWAYS = agent("compile=always,includes=programs.*");
  private static final String PRODUCT = Product.class.getName();
  private static final String LANGUAGES = Languages.class.getName();
  private static String product = "";

  @TempDir private Path folder;

  @BeforeAll
  static void runStock(@TempDir Path folder) throws Exception {
    product = Launch.of(folder, PRODUCT).output();
  }

  @Test
  void jacocoMeasuresTheSameBeforeAndAfterTheAgent() throws Exception {
    String jacoco = "-javaagent:" + origin(RT.class) + "=append=false,includes=programs.*";
    Launch.of(folder, jacoco, PRODUCT).printed(product);
    String expected = coverage();
    Launch.of(folder, jacoco, ALWAYS, PRODUCT).printed(product).ran("multiply");
    assertEquals(expected, coverage());
    Launch.of(folder, ALWAYS, jacoco, PRODUCT).printed(product).ran("multiply");
    assertEquals(expected, coverage());
  }

  @Test
  void inlineMocksSeeEveryCall() throws Exception {
    String path = classPath(Mockito.class, ByteBuddy.class, ByteBuddyAgent.class, Objenesis.class);
    String mockito = "-javaagent:" + origin(Mockito.class);
    Launch.of(folder, "-Xshare:off", "-cp", path, mockito, ALWAYS, Mocked.class.getName())
        .printed(String.join(System.lineSeparator(), "1400", "1600 200", "21200", "1400"))
        .ran("total");
  }

  @Test
  void aSpringBootJarGetsKernels() throws Exception {
    Path jar = Files.copy(origin(JarLauncher.class), folder.resolve("app.jar"));
    try (FileSystem zip = FileSystems.newFileSystem(jar)) {
      Files.writeString(
          zip.getPath("META-INF/MANIFEST.MF"),
          "Main-Class: %s\nStart-Class: %s\n".formatted(JarLauncher.class.getName(), PRODUCT));
      Files.createDirectories(zip.getPath("BOOT-INF/classes"));
      copyProgram(Product.class, zip.getPath("BOOT-INF/classes"));
    }
    Launch.of(folder, ALWAYS, "-jar", "app.jar").printed(product).ran("multiply");
  }

  @Test
  void deniedNativeAccessLeavesBytecodeKernels() throws Exception {
    assumeTrue(Launch.feature() >= 24);
    String deny = "--illegal-native-access=deny";
    Launch launch = Launch.withoutNativeAccess(folder, deny, ALWAYS + ",native=on", PRODUCT);
    launch.printed(product).ran("multiply");
    assertEquals(Remark.BYTECODE, launch.remarks("multiply").get(0).backend());
  }

  @ParameterizedTest
  @ValueSource(strings = {"-Dos.arch=aarch64", "-Dos.name=Mac OS X"})
  void anotherPlatformGetsBytecodeKernels(String platform) throws Exception {
    Launch launch = Launch.of(folder, platform, ALWAYS, PRODUCT).printed(product).ran("multiply");
    assertEquals(Remark.BYTECODE, launch.remarks("multiply").get(0).backend());
  }

  @Test
  void kotlinLoopsGetKernels() throws Exception {
    runLibrary("kotlin").ran("sum").ran("reverse").ran("indexOf").ran("maxOrThrow");
  }

  @Test
  void scalaLoopsGetKernels() throws Exception {
    runLibrary("scala").ran("bytesHash").ran("stringHash");
  }

  @Thorough
  @Test
  void classesFromAnAotCacheGetKernels() throws Exception {
    assumeTrue(Launch.feature() >= 25);
    try (FileSystem zip =
        FileSystems.newFileSystem(folder.resolve("app.jar"), Map.of("create", "true"))) {
      copyProgram(Product.class, zip.getPath("/"));
      copyProgram(Scenarios.class, zip.getPath("/"));
    }
    String module = "--add-modules=java.instrument";
    Launch.of(folder, module, "-XX:AOTCacheOutput=app.aot", "-cp", "app.jar", PRODUCT);
    Launch.of(
            folder,
            module,
            "-XX:AOTCache=app.aot",
            "-XX:AOTMode=on",
            "-cp",
            "app.jar",
            agent("verbose=2"),
            Scenarios.class.getName(),
            "hotNest")
        .withoutRemarks()
        .printed(product)
        .ran("multiply");
  }

  @Thorough
  @Test
  void aLinkedImageNeedsOnlyTheInstrumentModule() throws Exception {
    String jlink = "jdk.jlink/jdk.tools.jlink.internal.Main";
    Launch linked =
        Launch.of(folder, "-m", jlink, "--add-modules=java.instrument", "--output=image");
    assertEquals(0, linked.exitCode(), linked.toString());
    Launch.on(folder.resolve("image"), folder, ALWAYS, PRODUCT).printed(product).ran("multiply");
  }

  private Launch runLibrary(String language) throws Exception {
    String path = classPath(ArraysKt.class, MurmurHash3.class);
    String expected = Launch.of(folder, "-cp", path, LANGUAGES, language).output();
    assertTrue(expected.startsWith("["), expected);
    return Launch.of(folder, "-cp", path, agent("compile=always"), LANGUAGES, language)
        .printed(expected);
  }

  /** The class's id, which hashes the bytes that JaCoCo saw, and its probes. */
  private String coverage() throws IOException {
    ExecFileLoader loader = new ExecFileLoader();
    loader.load(folder.resolve("jacoco.exec").toFile());
    var data = loader.getExecutionDataStore().getContents().iterator().next();
    return data.getId() + Arrays.toString(data.getProbes());
  }

  private static void copyProgram(Class<?> type, Path root) throws Exception {
    String name = "programs/" + type.getSimpleName() + ".class";
    Files.createDirectories(root.resolve("programs"));
    Files.copy(origin(type).resolve(name), root.resolve(name));
  }
}
