package dev.loopopt.differential;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A back end, a set of passes and a JDK under test. */
enum Configuration {
  BYTECODE("native=off"),
  /** On the JDK that runs Maven, which may be as old as 17. */
  OTHER_JDK("native=off,passes=+distribute:+interchange:+jam"),
  /** With the widest vectors that the processor has. */
  NATIVE("native=on"),
  AVX2("native=on", "-XX:+IgnoreUnrecognizedVMOptions", "-XX:UseAVX=2"),
  ORDER_PRESERVING("native=off,passes=+hoist:+unswitch:+unroll:+count-down:+scalar-replace:+split"),
  REORDERING("native=on,passes=+distribute:+interchange:+jam:+tile:+pack:+skew:+vectorize");

  private final String options;
  private final List<String> flags;

  Configuration(String options, String... flags) {
    this.options = options;
    this.flags = List.of(flags);
  }

  Path jdk() {
    String own = System.getProperty("java.home");
    return Path.of(this == OTHER_JDK ? System.getProperty("loopopt.otherJdk", own) : own);
  }

  /** The flags that make the agent compile every loop of a package. */
  List<String> flags(String packageName, Path report) {
    List<String> all = new ArrayList<>(flags);
    all.add("--enable-native-access=ALL-UNNAMED");
    all.add(
        "-javaagent:%s=compile=always,includes=%s.*,report=%s,%s"
            .formatted(System.getProperty("loopopt.jar"), packageName, report, options));
    return all;
  }
}
