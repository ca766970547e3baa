package dev.loopopt.options;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads an option string. It runs at every JVM start, so it uses no lambda and no regex. */
final class OptionParser {
  private static final int MAX_THREADS = 1024;

  private final Map<Option, String> given = new HashMap<>();

  OptionParser(String text) {
    for (String pair : text.split(",", -1)) {
      if (pair.isEmpty()) {
        continue;
      }
      int equals = pair.indexOf('=');
      Option option = named(equals < 0 ? pair : pair.substring(0, equals));
      String value = equals < 0 ? "" : pair.substring(equals + 1);
      if (given.put(option, value) != null) {
        throw new IllegalArgumentException("option '" + option.key() + "' is given twice");
      }
      if (value.isEmpty()) {
        throw bad(option);
      }
    }
  }

  Options options() {
    Set<Pass> forced = new HashSet<>();
    Set<Pass> disabled = new HashSet<>();
    for (String entry : list(Option.PASSES)) {
      Pass pass = pass(entry);
      boolean forces = entry.startsWith("+");
      (forces ? forced : disabled).add(pass);
      (forces ? disabled : forced).remove(pass);
    }
    return new Options(
        Set.copyOf(forced),
        Set.copyOf(disabled),
        isAuto(Option.UNROLL) ? 0 : number(Option.UNROLL, 2, 4),
        isAuto(Option.THREADS)
            ? Runtime.getRuntime().availableProcessors()
            : number(Option.THREADS, 1, MAX_THREADS),
        choice(Option.FP, "strict", "relaxed") == 1,
        choice(Option.COMPILE, "hot", "always") == 1,
        Patterns.ofClasses(list(Option.INCLUDES)),
        Patterns.ofClasses(list(Option.EXCLUDES)),
        Options.Native.values()[choice(Option.NATIVE, "auto", "on", "off")],
        report(),
        path(Option.PROFILE),
        number(Option.VERBOSE, 0, 3),
        Patterns.ofMethods(list(Option.DUMP)));
  }

  private static Option named(String key) {
    List<String> keys = new ArrayList<>();
    for (Option option : Option.values()) {
      if (option.key().equals(key)) {
        return option;
      }
      keys.add(option.key());
    }
    throw new IllegalArgumentException(
        "unknown option " + quoted(key) + "; allowed: " + String.join(", ", keys));
  }

  private Pass pass(String entry) {
    List<String> labels = new ArrayList<>();
    for (Pass pass : Pass.values()) {
      if (entry.equals("+" + pass.label()) || entry.equals("-" + pass.label())) {
        return pass;
      }
      labels.add(pass.label());
    }
    throw new IllegalArgumentException(
        complaint(Option.PASSES, entry) + ", with the names " + String.join(", ", labels));
  }

  private String value(Option option) {
    return given.getOrDefault(option, option.fallback());
  }

  private boolean isAuto(Option option) {
    return value(option).equals("auto");
  }

  private List<String> list(Option option) {
    String value = value(option);
    List<String> entries = value.isEmpty() ? List.of() : List.of(value.split(":", -1));
    if (entries.contains("")) {
      throw bad(option);
    }
    return entries;
  }

  private int choice(Option option, String... words) {
    int position = List.of(words).indexOf(value(option));
    if (position < 0) {
      throw bad(option);
    }
    return position;
  }

  private int number(Option option, int least, int most) {
    try {
      int number = Integer.parseInt(value(option));
      if (number < least || number > most) {
        throw bad(option);
      }
      return number;
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(complaint(option, value(option)), e);
    }
  }

  private @Nullable Path report() {
    String name = value(Option.REPORT);
    if (!name.isEmpty() && !Options.isReportName(name)) {
      throw bad(Option.REPORT);
    }
    return path(Option.REPORT);
  }

  private @Nullable Path path(Option option) {
    try {
      return value(option).isEmpty() ? null : Path.of(value(option));
    } catch (InvalidPathException e) {
      throw new IllegalArgumentException(complaint(option, value(option)), e);
    }
  }

  private IllegalArgumentException bad(Option option) {
    return new IllegalArgumentException(complaint(option, value(option)));
  }

  private static String complaint(Option option, String value) {
    return "bad value "
        + quoted(value)
        + " for option '"
        + option.key()
        + "'; allowed: "
        + option.allowed();
  }

  private static String quoted(String text) {
    return "'" + text.replace("\n", "\\n").replace("\r", "\\r") + "'";
  }
}
