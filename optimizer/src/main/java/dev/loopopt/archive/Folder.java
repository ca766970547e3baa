package dev.loopopt.archive;

import static java.util.Objects.requireNonNull;

import dev.loopopt.io.Draft;
import dev.loopopt.io.Failures;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;

/** A tree of files. Links are followed, as a class loader follows them. */
final class Folder implements Bundle {
  private final Path root;
  private final List<String> names;
  private final List<String> classNames = new ArrayList<>();

  Folder(Path root) throws IOException {
    this.root = root;
    this.names = namesUnder(root);
    for (String name : names) {
      Path file = root.resolve(name);
      if (name.endsWith(CLASS)
          && Files.isRegularFile(file)
          && Files.size(file) <= MAX_CLASS_BYTES) {
        classNames.add(name);
      }
    }
  }

  @Override
  public List<String> classNames() {
    return classNames;
  }

  @Override
  public byte[] read(String name) throws IOException {
    return Files.readAllBytes(root.resolve(name));
  }

  @Override
  public List<String> warnings() {
    return Jar.nestedJars(names);
  }

  @Override
  public void requireWritable(Path output) throws IOException {
    if (Files.exists(output) && !Files.isDirectory(output)) {
      throw new IOException(output + " is a file, but the input is a folder");
    }
    Path inside = output.toAbsolutePath().normalize();
    if (!isRoot(output) && inside.startsWith(root.toAbsolutePath().normalize())) {
      throw new IOException(output + " is inside the input folder " + root);
    }
  }

  @Override
  public void write(SortedMap<String, byte[]> changes, Path output) throws IOException {
    requireWritable(output);
    boolean exists = Files.exists(output);
    // A draft inside an existing folder is on its file system, even if that is a mount point.
    try (Draft draft = new Draft(exists ? output.resolve("draft") : output)) {
      Files.createDirectory(draft.path());
      if (!isRoot(output)) {
        copyTo(draft.path());
      }
      for (Map.Entry<String, byte[]> change : changes.entrySet()) {
        Draft.write(draft.path().resolve(change.getKey()), change.getValue());
      }
      if (exists) {
        merge(draft.path(), output);
      } else {
        draft.commit();
      }
    }
  }

  private boolean isRoot(Path output) throws IOException {
    return Files.exists(output) && Files.isSameFile(root, output);
  }

  private void copyTo(Path copy) throws IOException {
    for (String name : names) {
      Path file = root.resolve(name);
      if (Files.isDirectory(file)) {
        Files.createDirectory(copy.resolve(name));
      } else {
        Files.copy(file, copy.resolve(name), StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
  }

  /** Deletes nothing. A companion sorts before its class, so the folder works at every step. */
  private static void merge(Path draft, Path output) throws IOException {
    for (String name : namesUnder(draft)) {
      if (!Files.isDirectory(draft.resolve(name))) {
        Files.move(draft.resolve(name), output.resolve(name), StandardCopyOption.ATOMIC_MOVE);
      } else if (!Files.isDirectory(output.resolve(name))) {
        Files.createDirectory(output.resolve(name));
      }
    }
  }

  private static List<String> namesUnder(Path folder) throws IOException {
    try (Stream<Path> tree = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return tree.skip(1)
          .filter(file -> Files.isRegularFile(file) || Files.isDirectory(file))
          .map(file -> folder.relativize(file).toString().replace(File.separatorChar, '/'))
          .sorted()
          .toList();
    } catch (UncheckedIOException e) {
      throw new IOException(Failures.describe(requireNonNull(e.getCause())), e);
    }
  }
}
