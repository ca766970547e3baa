package dev.loopopt.agent;

import static dev.loopopt.agent.Launch.agent;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import programs.Product;
import programs.Redefiner;
import programs.Scenarios;

/** The agent beside class loaders, modules, old class files and other agents. */
class NeighbourIT {
  private static final String ALWAYS = agent("compile=always,excludes=*.Scenarios");
  private static final String PRODUCT = Product.class.getName();
  private static final String SCENARIOS = Scenarios.class.getName();
  private static String product = "";

  @BeforeAll
  static void runStock(@TempDir Path folder) throws Exception {
    product = Launch.of(folder, PRODUCT).output();
  }

  @Test
  void theProgramSeesNoDifference(@TempDir Path folder) throws Exception {
    String expected = Launch.of(folder, SCENARIOS, "surroundings").output();
    Launch.of(folder, ALWAYS, SCENARIOS, "surroundings").printed(expected).ran("multiply");
  }

  @Test
  void theAgentMayBeGivenTwice(@TempDir Path folder) throws Exception {
    Launch launch = Launch.of(folder, ALWAYS, ALWAYS, PRODUCT).printed(product).ran("multiply");
    assertEquals(1, launch.remarks("multiply").size());
  }

  @Test
  void aRuntimeImageMayLackOptionalModules(@TempDir Path folder) throws Exception {
    Launch.of(folder, "--limit-modules=java.instrument", ALWAYS, PRODUCT)
        .printed(product)
        .ran("multiply");
  }

  @ParameterizedTest
  @ValueSource(ints = {45, 49, 50})
  void oldClassFilesGetKernels(int version, @TempDir Path folder) throws Exception {
    ClassNode type = new ClassNode();
    new ClassReader(productClass()).accept(type, ClassReader.SKIP_FRAMES);
    type.version = version;
    ClassWriter writer = new ClassWriter(0);
    type.accept(writer);
    save(folder.resolve("programs/Product.class"), writer.toByteArray());
    Launch.of(folder, ALWAYS, "-cp", ".", PRODUCT).printed(product).ran("multiply");
  }

  @Test
  void aClosedModuleGetsKernels(@TempDir Path folder) throws Exception {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(Opcodes.V17, Opcodes.ACC_MODULE, "module-info", null, null, null);
    writer.visitModule("closed", 0, null).visitRequire("java.base", Opcodes.ACC_MANDATED, null);
    save(folder.resolve("closed/module-info.class"), writer.toByteArray());
    save(folder.resolve("closed/programs/Product.class"), productClass());
    Launch.of(folder, ALWAYS, "-p", "closed", "-m", "closed/" + PRODUCT)
        .printed(product)
        .ran("multiply");
  }

  @Test
  void redefinitionDropsKernels(@TempDir Path folder) throws Exception {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", Redefiner.class.getName());
    manifest.getMainAttributes().putValue("Can-Redefine-Classes", "true");
    new JarOutputStream(Files.newOutputStream(folder.resolve("other.jar")), manifest).close();
    Launch.of(folder, ALWAYS, "-javaagent:other.jar", Redefiner.class.getName())
        .printed(String.join(System.lineSeparator(), "9.0", "5.0", "4.0"))
        .ran("run");
  }

  @Test
  void attachesToARunningJvm(@TempDir Path folder) throws Exception {
    Process process =
        Launch.plainCommand(folder, SCENARIOS, "plainClassAfterInput")
            .redirectError(folder.resolve("err").toFile())
            .start();
    try {
      assertTrue(process.getInputStream().read() >= 0);
      VirtualMachine target = VirtualMachine.attach(Long.toString(process.pid()));
      target.loadAgent(Launch.JAR, "report=report.json,verbose=2");
      target.detach();
      process.getOutputStream().close();
      String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      Launch launch = new Launch(folder, process.waitFor(), output, "").printed("800");
      assertEquals(1, launch.remarks("count").size(), launch.report().text());
    } finally {
      process.destroyForcibly();
    }
  }

  private static byte[] productClass() throws IOException, URISyntaxException {
    return Files.readAllBytes(Launch.origin(Product.class).resolve("programs/Product.class"));
  }

  private static void save(Path file, byte[] bytes) throws IOException {
    Files.createDirectories(file.resolveSibling(""));
    Files.write(file, bytes);
  }
}
