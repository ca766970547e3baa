package dev.loopopt.options;

import java.util.Locale;

/** Each option's name, meaning, default and allowed values. */
public enum Option {
  INCLUDES(
      "What may be optimized",
      "*",
      "class-name wildcards joined by ':', each with an optional #method"),
  EXCLUDES(
      "What is left alone",
      "",
      "class-name wildcards joined by ':', each with an optional #method"),
  NATIVE("Whether kernels may be machine code", "auto", "auto, on or off"),
  THREADS("Threads for large independent loops", "1", "auto or a number from 1 to 1024"),
  FP("Whether floating-point results must stay exact", "strict", "strict or relaxed"),
  PASSES("Passes to force or disable", "", "+name or -name joined by ':'"),
  UNROLL("The unroll factor to force", "auto", "auto, 2, 3 or 4"),
  COMPILE("Which loops get kernels; always is for testing", "hot", "hot or always"),
  REPORT("Where to write the report at exit", "", "a file whose name ends in .txt, .json or .html"),
  PROFILE("Where to keep the hot loops between runs", "", "a file"),
  VERBOSE("Print optimized loops (1) and missed ones (2)", "0", "0, 1, 2 or 3"),
  DUMP("Whose IR and machine code to print", "", "method or Class#method, with wildcards");

  private final String meaning;
  private final String fallback;
  private final String allowed;

  Option(String meaning, String fallback, String allowed) {
    this.meaning = meaning;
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

  /** One sentence for a help screen. */
  public String help() {
    return meaning + ": " + allowed + (fallback.isEmpty() ? "." : " (default: " + fallback + ").");
  }
}
