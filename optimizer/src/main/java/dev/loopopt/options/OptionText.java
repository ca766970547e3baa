package dev.loopopt.options;

import java.util.EnumMap;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Builds the text that {@link Options#parse} reads, from flags or a plugin's parameters. */
public final class OptionText {
  private final Map<Option, String> values = new EnumMap<>(Option.class);

  /**
   * Sets an option, unless the value is null or empty.
   *
   * @throws IllegalArgumentException if the value would read as two options
   */
  public OptionText with(Option option, @Nullable Object value) {
    String text = value == null ? "" : value.toString();
    if (text.contains(",")) {
      throw new IllegalArgumentException(
          "the value '%s' for option '%s' holds a comma; allowed: %s"
              .formatted(text, option.key(), option.allowed()));
    }
    if (!text.isEmpty()) {
      values.put(option, text);
    }
    return this;
  }

  public boolean has(Option option) {
    return values.containsKey(option);
  }

  /** Throws {@link IllegalArgumentException} as {@link Options#parse} does. */
  public Options parse() {
    return Options.parse(toString());
  }

  /** The JVM flag that starts the agent in this jar with these options. */
  public String agentFlag(Object jar) {
    return "-javaagent:" + jar + (values.isEmpty() ? "" : "=" + this);
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(",");
    values.forEach((option, value) -> text.add(option.key() + "=" + value));
    return text.toString();
  }
}
