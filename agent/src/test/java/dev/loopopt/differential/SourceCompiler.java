package dev.loopopt.differential;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;

/** The two compilers, which lay out loops and conditions differently. */
enum SourceCompiler {
  JAVAC,
  ECJ;

  /** Compiles the files that can be compiled, and returns the messages for the others. */
  Map<Path, String> compile(List<Path> sources, Path classes) {
    Map<Path, String> rejected = new LinkedHashMap<>();
    List<Path> left = new ArrayList<>(sources);
    while (!left.isEmpty()) {
      StringWriter messages = new StringWriter();
      if (run(left, classes, new PrintWriter(messages, true))) {
        break;
      }
      String text = messages.toString();
      for (Path source : left) {
        int at = text.indexOf(source.toString());
        if (at >= 0) {
          rejected.put(source, text.substring(at, Math.min(at + 500, text.length())));
        }
      }
      if (!left.removeAll(rejected.keySet())) {
        throw new IllegalStateException(text);
      }
    }
    return rejected;
  }

  private boolean run(List<Path> sources, Path classes, PrintWriter messages) {
    List<String> arguments =
        new ArrayList<>(List.of("-g", "-nowarn", "-proc:none", "-d", classes.toString()));
    arguments.addAll(
        this == JAVAC
            ? List.of(
                "--release", "17", "-Xlint:none", "-Xmaxerrs", "9999", "-XDstringConcat=inline")
            : List.of("-17", "-cp", classes.toString()));
    sources.forEach(source -> arguments.add(source.toString()));
    String[] line = arguments.toArray(String[]::new);
    return this == JAVAC
        ? ToolProvider.findFirst("javac").orElseThrow().run(messages, messages, line) == 0
        : BatchCompiler.compile(line, messages, messages, null);
  }
}
