package dev.loopopt.maven;

import dev.loopopt.archive.Batch;
import dev.loopopt.archive.Rewritten;
import dev.loopopt.io.Draft;
import dev.loopopt.io.Failures;
import dev.loopopt.remark.Documents;
import dev.loopopt.remark.Remark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Remembers what earlier builds did to each class, and keeps the compiler's output. So an
 * incremental build does only new work, and still ends with the classes of a clean one.
 */
final class Ledger {
  private static final int VERSION = 1;

  /**
   * One class.
   *
   * @param digest of the file as the build left it
   * @param files what was written for it; empty if it is the compiler's own
   */
  private record Entry(String digest, List<String> files, List<Remark> remarks) {}

  private record State(int version, String settings, Map<String, Entry> classes) {}

  private final Path folder;
  private final Path classes;
  private final Map<String, Entry> entries = new TreeMap<>();
  private String settings = "";

  Ledger(Path folder, Path classes) throws IOException {
    this.folder = folder;
    this.classes = classes;
    if (Files.exists(stateFile())) {
      try {
        State state = Documents.read(stateFile(), State.class, VERSION);
        entries.putAll(state.classes());
        settings = state.settings();
      } catch (IOException e) {
        throw Failures.unreadable("earlier build's record (run mvn clean)", stateFile(), e);
      }
    }
  }

  /** Forgets the classes that were compiled again, and undoes what other settings did. */
  void reconcile(String current) throws IOException {
    if (!settings.equals(current)) {
      restoreAll();
      settings = current;
    }
    for (String name : List.copyOf(entries.keySet())) {
      undo(name, false);
    }
  }

  void restoreAll() throws IOException {
    for (String name : List.copyOf(entries.keySet())) {
      undo(name, true);
    }
    Files.deleteIfExists(stateFile());
  }

  boolean isNew(String name) {
    return !entries.containsKey(name);
  }

  /** Call this before the batch is written, while the originals are still there. */
  void record(Batch batch) throws IOException {
    for (Rewritten type : batch.classes()) {
      byte[] original = Files.readAllBytes(classes.resolve(type.name()));
      if (!type.files().isEmpty()) {
        Draft.write(folder.resolve(type.name()), original);
      }
      type.files()
          .forEach(
              (name, bytes) -> entries.put(name, new Entry(digest(bytes), List.of(), List.of())));
      String digest = digest(type.files().getOrDefault(type.name(), original));
      entries.put(
          type.name(), new Entry(digest, List.copyOf(type.files().keySet()), type.remarks()));
    }
    Documents.write(stateFile(), Documents.json(new State(VERSION, settings, entries)));
  }

  List<Remark> remarks() {
    return entries.values().stream().flatMap(entry -> entry.remarks().stream()).toList();
  }

  static String digest(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Drops a class's entry and companions, unless the class is intact and may stay. */
  private void undo(String name, boolean evenIfIntact) throws IOException {
    Entry entry = entries.get(name);
    Path file = classes.resolve(name);
    if (entry == null) {
      return;
    }
    boolean intact = Files.exists(file) && digest(Files.readAllBytes(file)).equals(entry.digest());
    boolean complete = entry.files().stream().map(classes::resolve).allMatch(Files::exists);
    if (intact && complete && !evenIfIntact) {
      return;
    }
    for (String written : entry.files()) {
      if (!written.equals(name)) {
        Files.deleteIfExists(classes.resolve(written));
        entries.remove(written);
      } else if (intact) {
        Draft.write(file, Files.readAllBytes(folder.resolve(name)));
      }
    }
    entries.remove(name);
  }

  private Path stateFile() {
    return folder.resolve("state.json");
  }
}
