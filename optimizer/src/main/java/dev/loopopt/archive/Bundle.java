package dev.loopopt.archive;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;

/** Class files among other files: a jar, a folder or one class. Names are joined by slashes. */
public sealed interface Bundle extends Closeable permits Jar, Folder, LoneClass {
  String CLASS = ".class";

  /** Larger files are copied as resources, whatever their names. */
  int MAX_CLASS_BYTES = 64 << 20;

  /**
   * Opens a bundle for reading.
   *
   * @throws IOException also for an archive that is too large or has an entry that escapes it
   */
  static Bundle open(Path path) throws IOException {
    if (Files.isDirectory(path)) {
      return new Folder(path);
    } else if (!Files.exists(path)) {
      throw new NoSuchFileException(path.toString());
    } else if (!Files.isRegularFile(path)) {
      throw new IOException(path + " is a device or pipe; name a jar, a folder or a class file");
    }
    return path.toString().endsWith(CLASS) ? new LoneClass(path) : Jar.open(path);
  }

  List<String> classNames();

  /** Thread-safe. */
  byte[] read(String name) throws IOException;

  /** What a user should know about parts that are not rewritten. */
  default List<String> warnings() {
    return List.of();
  }

  /** Fails if {@link #write} would refuse, so that a refusal need not wait for the optimizer. */
  void requireWritable(Path output) throws IOException;

  /**
   * Writes a copy with some files replaced or added. The output may be the input. A failure leaves
   * no file half written.
   */
  void write(SortedMap<String, byte[]> changes, Path output) throws IOException;

  @Override
  default void close() throws IOException {}
}
