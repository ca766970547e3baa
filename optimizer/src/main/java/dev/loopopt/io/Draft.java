package dev.loopopt.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** A file or folder that takes its target's place in one step, so that nobody sees half of it. */
public final class Draft implements Closeable {
  private static final AtomicLong SERIAL = new AtomicLong();

  private final Path target;
  private final Path path;

  /** Creates the folders above the target. The caller creates the draft, at {@link #path}. */
  public Draft(Path target) throws IOException {
    this.target = target.toAbsolutePath();
    Path folder = this.target.resolveSibling("");
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    this.path =
        folder.resolve(".loopopt-" + ProcessHandle.current().pid() + "-" + SERIAL.addAndGet(1));
  }

  public static void write(Path file, byte[] content) throws IOException {
    requireFile(file);
    try (Draft draft = new Draft(file)) {
      Files.write(draft.path(), content);
      draft.commit();
    }
  }

  /** Fails if a file at this path would replace a folder or a device. */
  public static void requireFile(Path file) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      String what = Files.isDirectory(file) ? "a folder" : "a device or pipe";
      throw new FileSystemException(file.toString(), null, "it is " + what + "; name a file");
    }
  }

  public Path path() {
    return path;
  }

  public void commit() throws IOException {
    Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Discards what was not committed. */
  @Override
  public void close() throws IOException {
    if (Files.exists(path)) {
      try (Stream<Path> tree = Files.walk(path)) {
        for (Path file : tree.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }
}
