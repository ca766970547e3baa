package dev.loopopt.archive;

import dev.loopopt.io.Draft;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** A zip archive. A copy keeps each entry's place, time and compression method. */
final class Jar implements Bundle {
  private static final long MAX_BYTES = 2L << 30;
  private static final int MAX_ENTRIES = 1_000_000;
  private static final int MAX_PREAMBLE = 1 << 20;
  private static final LocalDateTime NEW_ENTRY_TIME = LocalDateTime.of(1980, 2, 1, 0, 0);
  private static final Pattern SIGNATURE = Pattern.compile("(?i)META-INF/[^/]+\\.SF");
  private static final Pattern ESCAPE =
      Pattern.compile("^[/\\\\]|^[A-Za-z]:|(^|[/\\\\])\\.\\.([/\\\\]|$)");

  private final Path file;
  private final ZipFile zip;
  private final Map<String, ZipEntry> entries = new LinkedHashMap<>();
  private final List<String> warnings = new ArrayList<>();

  private Jar(Path file, ZipFile zip) {
    this.file = file;
    this.zip = zip;
  }

  static Jar open(Path file) throws IOException {
    if (Files.size(file) > MAX_BYTES) {
      throw tooLarge(file);
    }
    ZipFile zip;
    try {
      zip = new ZipFile(file.toFile());
    } catch (ZipException | EOFException e) {
      throw new IOException(file + " is not a jar or class file (" + e.getMessage() + ")", e);
    }
    try {
      Jar jar = new Jar(file, zip);
      jar.index();
      return jar;
    } catch (IOException e) {
      zip.close();
      throw e;
    }
  }

  /** Judges the archive by its directory alone, before anything is inflated. */
  private void index() throws IOException {
    if (zip.size() > MAX_ENTRIES) {
      throw new IOException(file + " has more than " + MAX_ENTRIES + " entries");
    }
    long room = MAX_BYTES;
    for (ZipEntry entry : Collections.list(zip.entries())) {
      String name = entry.getName();
      if (entry.getSize() < 0 || entry.getSize() > room) {
        throw tooLarge(file);
      }
      room -= entry.getSize();
      if (ESCAPE.matcher(name).find()) {
        throw new IOException(file + ": the entry " + name + " would unpack outside its folder");
      }
      if (entries.putIfAbsent(name, entry) != null && !entry.isDirectory()) {
        entries.put(name, zip.getEntry(name));
        warnings.add(name + " occurs twice; only the copy that the JVM reads counts");
      }
    }
    warnings.addAll(nestedJars(entries.keySet()));
  }

  private static IOException tooLarge(Path file) {
    return new IOException(file + " holds more than the limit of " + (MAX_BYTES >> 30) + " GB");
  }

  static List<String> nestedJars(Collection<String> names) {
    List<String> jars = names.stream().filter(name -> name.endsWith(".jar")).toList();
    String more = jars.size() > 1 ? " and " + (jars.size() - 1) + " more" : "";
    return jars.isEmpty()
        ? List.of()
        : List.of("nested jars are left as they are: " + jars.get(0) + more);
  }

  @Override
  public List<String> classNames() {
    return entries.values().stream()
        .filter(entry -> entry.getName().endsWith(CLASS) && entry.getSize() <= MAX_CLASS_BYTES)
        .map(ZipEntry::getName)
        .toList();
  }

  @Override
  public byte[] read(String name) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    inflate(zip.getEntry(name), bytes);
    return bytes.toByteArray();
  }

  @Override
  public List<String> warnings() {
    return warnings;
  }

  @Override
  public void requireWritable(Path output) throws IOException {
    for (String name : entries.keySet()) {
      if (SIGNATURE.matcher(name).matches()) {
        throw new IOException(
            "%s is signed (%s), and rewriting would break the signature; optimize before signing, or use the agent"
                .formatted(file, name));
      }
    }
    Draft.requireFile(output);
  }

  @Override
  public void write(SortedMap<String, byte[]> changes, Path output) throws IOException {
    requireWritable(output);
    try (Draft draft = new Draft(output)) {
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(draft.path()))) {
        if (changes.isEmpty()) {
          Files.copy(file, out);
        } else {
          out.write(preamble());
          writeEntries(changes, out);
        }
      }
      PosixFileAttributeView mode =
          Files.getFileAttributeView(draft.path(), PosixFileAttributeView.class);
      if (mode != null) {
        mode.setPermissions(Files.getPosixFilePermissions(file));
      }
      // Windows cannot replace an open file, and the output may be the input.
      zip.close();
      draft.commit();
    }
  }

  /** What precedes the first entry, such as the launch script of a Spring Boot jar. */
  private byte[] preamble() throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      String start = new String(in.readNBytes(MAX_PREAMBLE), StandardCharsets.ISO_8859_1);
      int length = start.indexOf("PK\3\4");
      if (length < 0) {
        throw new IOException(
            file + " has over " + (MAX_PREAMBLE >> 20) + " MB before its entries");
      }
      return start.substring(0, length).getBytes(StandardCharsets.ISO_8859_1);
    }
  }

  private void writeEntries(SortedMap<String, byte[]> changes, OutputStream bytes)
      throws IOException {
    try (ZipOutputStream out = new ZipOutputStream(bytes)) {
      out.setComment(zip.getComment());
      for (ZipEntry entry : entries.values()) {
        ZipEntry copy = new ZipEntry(entry);
        copy.setCompressedSize(-1);
        byte[] changed = changes.get(entry.getName());
        if (changed != null) {
          put(copy, changed, out);
        } else {
          out.putNextEntry(copy);
          inflate(entry, out);
        }
      }
      for (Map.Entry<String, byte[]> change : changes.entrySet()) {
        if (!entries.containsKey(change.getKey())) {
          ZipEntry added = new ZipEntry(change.getKey());
          added.setTimeLocal(NEW_ENTRY_TIME);
          put(added, change.getValue(), out);
        }
      }
    }
  }

  private static void put(ZipEntry entry, byte[] content, ZipOutputStream out) throws IOException {
    CRC32 crc = new CRC32();
    crc.update(content);
    entry.setCrc(crc.getValue());
    entry.setSize(content.length);
    out.putNextEntry(entry);
    out.write(content);
  }

  /** Checks the size and the checksum, which ZipFile does not. */
  private void inflate(ZipEntry entry, OutputStream out) throws IOException {
    try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
      byte[] buffer = new byte[8192];
      long left = entry.getSize();
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        left -= count;
        if (left < 0) {
          throw new ZipException("it is longer than its stated size");
        }
        out.write(buffer, 0, count);
      }
      if (left > 0 || in.getChecksum().getValue() != entry.getCrc()) {
        throw new ZipException("wrong checksum");
      }
    } catch (ZipException | EOFException e) {
      throw new IOException(
          file + ": the entry " + entry.getName() + " is damaged (" + e.getMessage() + ")", e);
    }
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
