package dev.loopopt.bytecode.lift;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import javax.tools.ToolProvider;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** The kinds of bytecode that one source can become. */
public enum Dialect {
  JAVAC,
  ECJ,
  /** Java 8's accessors and lambdas, with no frames and no debug information but lines. */
  FRAMELESS;

  /** Compiles one source file in the unnamed package, and returns the classes by name. */
  public Map<String, byte[]> compile(String className, String source, Path folder)
      throws IOException {
    Path file = Files.writeString(folder.resolve(className + ".java"), source);
    Path out = Files.createTempDirectory(folder, "classes");
    String[] options = {
      "--release",
      this == FRAMELESS ? "8" : "17",
      this == FRAMELESS ? "-g:lines" : "-g",
      "-nowarn",
      "-proc:none",
      "-d",
      out.toString(),
      file.toString()
    };
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    PrintWriter log = new PrintWriter(messages, true, UTF_8);
    if (this == ECJ) {
      options[0] = "-17";
      options[1] = "-preserveAllLocals";
    }
    boolean compiled =
        this == ECJ
            ? BatchCompiler.compile(options, log, log, null)
            : ToolProvider.getSystemJavaCompiler().run(null, messages, messages, options) == 0;
    assertTrue(compiled, messages.toString(UTF_8));
    Map<String, byte[]> classes = new TreeMap<>();
    for (File classFile : Objects.requireNonNull(out.toFile().listFiles())) {
      classes.put(
          classFile.getName().replace(".class", ""), Files.readAllBytes(classFile.toPath()));
    }
    return classes;
  }

  /** Compiles a source file among the test resources. */
  public Map<String, byte[]> compile(String className, Path folder) throws IOException {
    try (InputStream in = Dialect.class.getResourceAsStream("/lift/" + className + ".java")) {
      byte[] source = Objects.requireNonNull(in).readAllBytes();
      return compile(className, new String(source, UTF_8), folder);
    }
  }

  /** The class as the lifter is to see it. */
  public ClassNode read(byte[] classFile) {
    ClassNode node = new ClassNode();
    new ClassReader(classFile)
        .accept(node, this == FRAMELESS ? ClassReader.SKIP_FRAMES : ClassReader.EXPAND_FRAMES);
    return node;
  }
}
