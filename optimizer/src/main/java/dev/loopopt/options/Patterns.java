package dev.loopopt.options;

import java.util.ArrayList;
import java.util.List;

/** A list of {@code Class#method} wildcards: {@code *} is any text, {@code ?} one character. */
public final class Patterns {
  private static final String ANY = "*";

  private final List<String> classes = new ArrayList<>();
  private final List<String> methods = new ArrayList<>();

  private Patterns(List<String> entries, boolean bareIsClass) {
    for (String entry : entries) {
      int hash = entry.indexOf('#');
      if (hash >= 0) {
        classes.add(entry.substring(0, hash).replace('/', '.'));
        methods.add(entry.substring(hash + 1));
      } else {
        classes.add(bareIsClass ? entry.replace('/', '.') : ANY);
        methods.add(bareIsClass ? ANY : entry);
      }
    }
  }

  /** An entry without {@code #} names classes. */
  static Patterns ofClasses(List<String> entries) {
    return new Patterns(entries, true);
  }

  /** An entry without {@code #} names methods of any class. */
  static Patterns ofMethods(List<String> entries) {
    return new Patterns(entries, false);
  }

  public boolean matches(String className, String method) {
    for (int i = 0; i < classes.size(); i++) {
      if (fits(classes.get(i), className) && fits(methods.get(i), method)) {
        return true;
      }
    }
    return false;
  }

  /** Whether some method of the class could match. */
  boolean touches(String className) {
    for (String pattern : classes) {
      if (fits(pattern, className)) {
        return true;
      }
    }
    return false;
  }

  /** Whether every method of the class matches. */
  boolean covers(String className) {
    for (int i = 0; i < classes.size(); i++) {
      if (methods.get(i).equals(ANY) && fits(classes.get(i), className)) {
        return true;
      }
    }
    return false;
  }

  /** Backtracks only to the last star, so no pattern takes more than quadratic time. */
  private static boolean fits(String pattern, String text) {
    int next = 0;
    int star = -1;
    int starEnd = 0;
    for (int at = 0; at < text.length(); ) {
      char wanted = next < pattern.length() ? pattern.charAt(next) : '\0';
      if (wanted == '*') {
        star = next++;
        starEnd = at;
        if (next == pattern.length()) {
          return true;
        }
      } else if (wanted == '?' || wanted == text.charAt(at)) {
        next++;
        at++;
      } else if (star >= 0) {
        next = star + 1;
        at = ++starEnd;
      } else {
        return false;
      }
    }
    while (next < pattern.length() && pattern.charAt(next) == '*') {
      next++;
    }
    return next == pattern.length();
  }
}
