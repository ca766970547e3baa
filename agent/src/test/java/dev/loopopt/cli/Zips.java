package dev.loopopt.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Writes and reads archives. Content is Latin-1 text, which maps to bytes one to one. */
final class Zips {
  /** Offsets in a central directory header. */
  static final int CRC = 16;

  static final int SIZE = 24;

  private Zips() {}

  /** Takes names and contents in turn. Nested jars are stored, as Spring Boot requires. */
  static byte[] of(String... namesAndContents) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(bytes)) {
      for (int i = 0; i < namesAndContents.length; i += 2) {
        ZipEntry entry = new ZipEntry(namesAndContents[i]);
        byte[] content = namesAndContents[i + 1].getBytes(ISO_8859_1);
        entry.setTime(1_000_000_000_000L + 2000L * i);
        if (entry.getName().endsWith(".jar")) {
          CRC32 crc = new CRC32();
          crc.update(content);
          entry.setMethod(ZipEntry.STORED);
          entry.setSize(content.length);
          entry.setCrc(crc.getValue());
        }
        out.putNextEntry(entry);
        out.write(content);
      }
    }
    return bytes.toByteArray();
  }

  /** Overwrites a field of the last entry's directory header. */
  static byte[] misstate(byte[] zip, int field, int value) {
    int header = new String(zip, ISO_8859_1).lastIndexOf("PK\1\2");
    ByteBuffer.wrap(zip).order(ByteOrder.LITTLE_ENDIAN).putInt(header + field, value);
    return zip;
  }

  static Map<String, String> contents(Path file) throws IOException {
    Map<String, String> contents = new LinkedHashMap<>();
    try (ZipFile zip = new ZipFile(file.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        contents.put(
            entry.getName(), new String(zip.getInputStream(entry).readAllBytes(), ISO_8859_1));
      }
    }
    return contents;
  }

  /** Each entry's name, compression method and time, in order. */
  static List<String> layout(Path file) throws IOException {
    try (ZipFile zip = new ZipFile(file.toFile())) {
      return zip.stream().map(e -> e.getName() + " " + e.getMethod() + " " + e.getTime()).toList();
    }
  }
}
