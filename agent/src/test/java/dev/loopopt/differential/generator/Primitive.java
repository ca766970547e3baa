package dev.loopopt.differential.generator;

import java.util.Locale;

/** Java's primitive types. */
enum Primitive {
  BOOLEAN,
  BYTE,
  SHORT,
  CHAR,
  INT,
  LONG,
  FLOAT,
  DOUBLE;

  /** The type that arithmetic on this one yields. */
  Primitive promoted() {
    return compareTo(INT) < 0 ? INT : this;
  }

  boolean isFloating() {
    return this == FLOAT || this == DOUBLE;
  }

  /** Converts a value of another type to this one. */
  Code from(Primitive source, Code value) {
    if (source == this) {
      return value;
    }
    String template =
        source == BOOLEAN
            ? "((" + this + ") (@ ? 1 : 0))"
            : this == BOOLEAN ? "(@ > 0)" : "((" + this + ") @)";
    return Code.fixed(template, value);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
