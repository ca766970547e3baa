package dev.loopopt.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileTest {
  private static final Profile PROFILE =
      Profile.of(
          List.of(
              new Profile.HotLoop(
                  "a.B",
                  "f([I)V",
                  7,
                  1,
                  30,
                  true,
                  new Behaviour(Map.of(4, 99.5), Map.of(5, 0.25)),
                  List.of("a.C"))));

  @Test
  void survivesWritingButNoTruncation(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("new/profile");
    PROFILE.write(file);
    assertEquals(PROFILE, Profile.read(file));
    String text = Files.readString(file).strip();
    for (int length = 0; length < text.length(); length++) {
      Files.writeString(file, text.substring(0, length));
      assertThrows(IOException.class, () -> Profile.read(file));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[]",
        "{\"version\": 2, \"loops\": []}",
        "{\"version\": 1}",
        "{\"version\": 1, \"loops\": [null]}",
        "{\"version\": 1, \"loops\": [{}]}",
        "{\"version\": 1, \"loops\": 3}",
        "{\"version\": 1, \"loops\": [{\"className\": \"A\", \"method\": \"f\", \"receivers\": [],"
            + " \"behaviour\": {\"trips\": {}, \"bias\": {\"3\": 7}}}]}"
      })
  void rejectsOtherJson(String text, @TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("profile"), text);
    assertThrows(IOException.class, () -> Profile.read(file));
  }
}
