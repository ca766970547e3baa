package programs.cli;

import java.io.IOException;

/** Repeats a loop that only masked stores speed up, until input arrives or for two minutes. */
public final class Vowels {
  private Vowels() {}

  public static void main(String[] args) throws IOException {
    int[] text = "bcd efg".repeat(10_000).chars().toArray();
    long end = System.currentTimeMillis() + 120_000;
    while (System.in.available() == 0 && System.currentTimeMillis() < end) {
      mask(text);
    }
  }

  static void mask(int[] text) {
    for (int i = 0; i < text.length; i++) {
      if (text[i] == 'a') {
        text[i] = '*';
      }
    }
  }
}
