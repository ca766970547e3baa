package dev.loopopt.ir.text;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words of a text, read from left to right. Line breaks and {@code //} comments are space. */
final class Tokens {
  private static final int MAX_NESTING = 200;
  private static final String END = "the end of the text";
  private static final Pattern TOKEN =
      Pattern.compile(
          "(\\s++|//.*+)|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|\\d++(?:\\.\\d++(?:E-?\\d++)?)?[Lf]?"
              + "|[$\\w]++|\\.\\.|>>>|>>|<<|<=|==|[-+*/%&|^!<=(){}\\[\\],:@]");

  private final List<String> words = new ArrayList<>();
  private final List<Integer> lines = new ArrayList<>();
  private int position;
  private int nesting;

  Tokens(String text) {
    Matcher matcher = TOKEN.matcher(text);
    int line = 1;
    for (int at = 0; at < text.length(); at = matcher.end()) {
      if (!matcher.region(at, text.length()).lookingAt()) {
        throw new Parser.SyntaxError(line, "unexpected character " + text.charAt(at));
      }
      if (matcher.group(1) == null) {
        words.add(matcher.group());
        lines.add(line);
      }
      line += (int) matcher.group().chars().filter(c -> c == '\n').count();
    }
    words.add(END);
    lines.add(line);
  }

  boolean atEnd() {
    return position == words.size() - 1;
  }

  String peek(int ahead) {
    return words.get(Math.min(position + ahead, words.size() - 1));
  }

  boolean accept(String word) {
    boolean found = peek(0).equals(word);
    position += found ? 1 : 0;
    return found;
  }

  void expect(String word) {
    if (!accept(word)) {
      throw unexpected(word);
    }
  }

  /** Takes the next word, which must match {@code pattern}. */
  String take(String pattern, String description) {
    if (atEnd() || !peek(0).matches(pattern)) {
      throw unexpected(description);
    }
    return words.get(position++);
  }

  String name() {
    if (Syntax.RESERVED.contains(peek(0))) {
      throw unexpected("a name");
    }
    return take("[A-Za-z_]\\w*", "a name");
  }

  int count() {
    return Integer.parseInt(take("\\d{1,9}", "a whole number"));
  }

  boolean atString() {
    return peek(0).startsWith("\"");
  }

  String string() {
    String quoted = take("\".*", "a quoted string");
    return quoted.substring(1, quoted.length() - 1).replaceAll("\\\\(.)", "$1");
  }

  <T extends Enum<T>> T oneOf(T[] constants, String description) {
    for (T constant : constants) {
      if (accept(Syntax.word(constant))) {
        return constant;
      }
    }
    throw unexpected(description);
  }

  /** One or more items, with commas between them. */
  <T> List<T> list(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (accept(","));
    return items;
  }

  /** Any number of items in parentheses. */
  <T> List<T> parenthesized(Supplier<T> item) {
    expect("(");
    List<T> items = peek(0).equals(")") ? List.of() : list(item);
    expect(")");
    return items;
  }

  /** Parses a part that may hold itself, without letting the text overflow the stack. */
  <T> T nested(Supplier<T> part) {
    if (++nesting > MAX_NESTING) {
      throw error("nested more than " + MAX_NESTING + " deep");
    }
    T parsed = part.get();
    nesting--;
    return parsed;
  }

  Parser.SyntaxError unexpected(String wanted) {
    return new Parser.SyntaxError(lines.get(position), "expected " + wanted + ", not " + peek(0));
  }

  /** A problem with what was just read. */
  Parser.SyntaxError error(String problem) {
    return new Parser.SyntaxError(lines.get(Math.max(0, position - 1)), problem);
  }
}
