package dev.loopopt.report;

import dev.loopopt.remark.Remark;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Finds a loop's text in source folders and jars. */
final class Sources implements Closeable {
  private static final int MAX_LINES = 24;
  private static final long MAX_BYTES = 16 << 20;

  /** Consecutive lines, without their common indentation. */
  record Excerpt(String file, int firstLine, List<String> lines) {}

  private final List<Path> roots = new ArrayList<>();
  private final List<FileSystem> jars = new ArrayList<>();

  private Sources() {}

  static Sources open(List<Path> paths) throws IOException {
    Sources sources = new Sources();
    try {
      for (Path path : paths) {
        sources.add(path.toRealPath());
      }
      return sources;
    } catch (IOException e) {
      sources.close();
      throw e;
    }
  }

  private void add(Path path) throws IOException {
    if (Files.isDirectory(path)) {
      roots.add(path);
      return;
    }
    try {
      FileSystem jar = FileSystems.newFileSystem(path);
      jars.add(jar);
      roots.add(jar.getPath("/"));
    } catch (ProviderNotFoundException | ZipException e) {
      throw new IOException(path + " is neither a source folder nor a jar of sources", e);
    }
  }

  @Nullable Excerpt excerpt(Remark.Place loop) throws IOException {
    String name = loop.className().split("\\$", 2)[0].replace('.', '/') + ".java";
    Path file = find(name);
    if (file == null || loop.line() <= 0) {
      return null;
    }
    List<String> lines =
        new String(Files.readAllBytes(file), StandardCharsets.UTF_8).lines().toList();
    return loop.line() > lines.size()
        ? null
        : new Excerpt(name, loop.line(), statementAt(lines, loop.line() - 1));
  }

  /** A class's name is data, so it must not lead out of the roots. */
  private @Nullable Path find(String name) throws IOException {
    try {
      for (Path root : roots) {
        Path file = root.resolve(name).normalize();
        if (file.startsWith(root) && Files.isRegularFile(file) && Files.size(file) <= MAX_BYTES) {
          return file;
        }
      }
      return null;
    } catch (InvalidPathException e) {
      return null;
    }
  }

  /** Goes by indentation: the line, those deeper than it, and the braces at its own depth. */
  private static List<String> statementAt(List<String> lines, int first) {
    int depth = indentation(lines.get(first));
    int end = first + 1;
    while (end < Math.min(lines.size(), first + MAX_LINES)) {
      String line = lines.get(end);
      boolean inside = line.isBlank() || indentation(line) > depth || line.strip().equals("{");
      if (!inside) {
        end += indentation(line) == depth && line.strip().startsWith("}") ? 1 : 0;
        break;
      }
      end++;
    }
    return String.join("\n", lines.subList(first, end))
        .stripTrailing()
        .stripIndent()
        .lines()
        .toList();
  }

  private static int indentation(String line) {
    return line.length() - line.stripLeading().length();
  }

  @Override
  public void close() throws IOException {
    for (FileSystem jar : jars) {
      jar.close();
    }
  }
}
