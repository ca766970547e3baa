package dev.loopopt.remark;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.gson.Strictness;
import dev.loopopt.io.Draft;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads and writes loopopt's versioned files. */
public final class Documents {
  private static final long MAX_BYTES = 64L << 20;
  private static final Gson GSON =
      new GsonBuilder()
          .setPrettyPrinting()
          .disableHtmlEscaping()
          .setStrictness(Strictness.STRICT)
          .create();

  private Documents() {}

  public static String json(Object document) {
    return GSON.toJson(document) + "\n";
  }

  /** Reads a JSON object whose {@code version} is the given one. */
  public static <T> T read(Path file, Class<T> type, int version) throws IOException {
    if (Files.size(file) > MAX_BYTES) {
      throw new IOException("it is larger than " + (MAX_BYTES >> 20) + " MB");
    }
    String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    try {
      JsonObject tree = GSON.fromJson(text, JsonObject.class);
      if (tree == null || !new JsonPrimitive(version).equals(tree.get("version"))) {
        throw new IOException("it does not have format version " + version);
      }
      return GSON.fromJson(tree, type);
    } catch (RuntimeException e) {
      // Gson reports a record that rejects its components as a plain RuntimeException.
      throw new IOException("it is not JSON of the expected form", e);
    }
  }

  /** Replaces the file in one step, so that no reader and no crash sees half of it. */
  public static void write(Path file, String text) throws IOException {
    Draft.write(file, text.getBytes(StandardCharsets.UTF_8));
  }
}
