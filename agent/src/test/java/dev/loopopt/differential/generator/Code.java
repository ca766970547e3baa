package dev.loopopt.differential.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Source text as a tree, so that it can be shrunk.
 *
 * @param simplest the least text that can stand here, or null if this node must stay. Nodes that
 *     agree on it have the same type.
 * @param template the text, with an {@code @} for each part
 */
public record Code(String simplest, String template, List<Code> parts) {
  static Code fixed(String template, Code... parts) {
    return new Code(null, template, List.of(parts));
  }

  static Code statement(String template, Code... parts) {
    return new Code("", template, List.of(parts));
  }

  static Code sequence(List<Code> statements) {
    return new Code("", "@".repeat(statements.size()), statements);
  }

  /** Marks this as an expression that any other of its type may replace. */
  Code as(Primitive type) {
    String one =
        switch (type) {
          case BOOLEAN -> "true";
          case INT -> "1";
          case LONG -> "1L";
          case FLOAT -> "1f";
          case DOUBLE -> "1d";
          default -> "(" + type + ") 1";
        };
    return new Code(one, template, parts);
  }

  public String text() {
    StringBuilder text = new StringBuilder();
    int next = 0;
    for (int i = 0; i < template.length(); i++) {
      char c = template.charAt(i);
      text.append(c == '@' ? parts.get(next++).text() : String.valueOf(c));
    }
    return text.toString();
  }

  /** This node and all below it, parents first. */
  public List<Code> nodes() {
    List<Code> nodes = new ArrayList<>(List.of(this));
    parts.forEach(part -> nodes.addAll(part.nodes()));
    return nodes;
  }

  /** Shorter code that could stand here, though it may not compile. */
  public List<Code> simplifications() {
    List<Code> simpler = new ArrayList<>();
    if (simplest != null && !text().equals(simplest)) {
      simpler.add(new Code(simplest, simplest, List.of()));
      collectNearest(simplest, simpler);
    }
    return simpler;
  }

  private void collectNearest(String type, List<Code> found) {
    for (Code part : parts) {
      if (type.equals(part.simplest)) {
        found.add(part);
      } else {
        part.collectNearest(type, found);
      }
    }
  }

  /** Applies replacements, given in a map that compares by identity. */
  public Code with(Map<Code, Code> replacements) {
    Code replacement = replacements.get(this);
    return replacement != null
        ? replacement.with(replacements)
        : new Code(
            simplest, template, parts.stream().map(part -> part.with(replacements)).toList());
  }
}
