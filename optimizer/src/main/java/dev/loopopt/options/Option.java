package dev.loopopt.options;

import java.util.Locale;

/** Each option's name, default and allowed values. */
public enum Option {
  INCLUDES("*", "class-name wildcards joined by ':', each with an optional #method"),
  EXCLUDES("", "class-name wildcards joined by ':', each with an optional #method"),
  NATIVE("auto", "auto, on or off"),
  THREADS("1", "auto or a number from 1 to 1024"),
  FP("strict", "strict or relaxed"),
  PASSES("", "+name or -name joined by ':'"),
  UNROLL("auto", "auto, 2, 3 or 4"),
  COMPILE("hot", "hot or always"),
  REPORT("", "a file whose name ends in .txt, .json or .html"),
  PROFILE("", "a file"),
  VERBOSE("0", "0, 1, 2 or 3"),
  DUMP("", "method or Class#method, with wildcards");

  private final String fallback;
  private final String allowed;

  Option(String fallback, String allowed) {
    this.fallback = fallback;
    this.allowed = allowed;
  }

  /** The name that users type. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The default as users would type it. It is empty where there is none. */
  public String fallback() {
    return fallback;
  }

  /** The allowed values, in words. */
  public String allowed() {
    return allowed;
  }
}
