package samples.programs;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Counts the lines, words and digits of a text. */
public final class WordCount implements Job {
  private final char[] text;

  public WordCount(Size size) {
    text = new Inputs().text(size.elements(), "the quick brown fox jumps over 13 lazy dogs\n");
  }

  @Override
  public Object run() {
    return new int[] {count('\n'), words(), digits()};
  }

  private int count(char wanted) {
    int found = 0;
    for (char c : text) {
      found += c == wanted ? 1 : 0;
    }
    return found;
  }

  private int words() {
    int words = 0;
    boolean inWord = false;
    for (char c : text) {
      boolean letter = c > ' ';
      if (letter && !inWord) {
        words++;
      }
      inWord = letter;
    }
    return words;
  }

  private int digits() {
    int digits = 0;
    for (char c : text) {
      if (c >= '0' && c <= '9') {
        digits++;
      }
    }
    return digits;
  }
}
