package dev.loopopt.archive;

import dev.loopopt.io.Draft;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/** One class file. Its companion, if it gets one, goes beside the output. */
record LoneClass(Path file) implements Bundle {
  @Override
  public List<String> classNames() {
    return List.of(String.valueOf(file.getFileName()));
  }

  @Override
  public byte[] read(String name) throws IOException {
    if (Files.size(file) > MAX_CLASS_BYTES) {
      throw new IOException(file + " is larger than " + (MAX_CLASS_BYTES >> 20) + " MB");
    }
    return Files.readAllBytes(file);
  }

  @Override
  public void requireWritable(Path output) throws IOException {
    Draft.requireFile(output);
  }

  @Override
  public void write(SortedMap<String, byte[]> changes, Path output) throws IOException {
    String name = classNames().get(0);
    for (Map.Entry<String, byte[]> change : changes.entrySet()) {
      if (!change.getKey().equals(name)) {
        Draft.write(output.resolveSibling(change.getKey()), change.getValue());
      }
    }
    Draft.write(output, changes.getOrDefault(name, read(name)));
  }
}
