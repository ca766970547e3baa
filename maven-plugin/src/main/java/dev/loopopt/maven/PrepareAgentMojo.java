package dev.loopopt.maven;

import dev.loopopt.options.Option;
import dev.loopopt.options.OptionText;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Adds the agent to the argLine property, which Surefire and Failsafe pass to the tests' JVM. */
@Mojo(name = "prepare-agent", defaultPhase = LifecyclePhase.INITIALIZE, threadSafe = true)
public final class PrepareAgentMojo extends OptionsMojo {
  /** The property to add to. What it already holds is kept. */
  @Parameter(property = "loopopt.propertyName", defaultValue = "argLine")
  private String propertyName = "";

  /** Adds --enable-native-access=ALL-UNNAMED, which allows machine code on JDK 22 and later. */
  @Parameter(property = "loopopt.nativeAccess", defaultValue = "false")
  private boolean nativeAccess;

  /** The threads for large independent loops: auto or a number. */
  @Parameter(property = "loopopt.threads")
  private @Nullable String threads;

  @Override
  void run() {
    OptionText options =
        optionText()
            .with(Option.THREADS, threads)
            .with(Option.PROFILE, profile)
            .with(Option.REPORT, workFile(AGENT_REPORT));
    options.parse();
    List<String> flags = new ArrayList<>(List.of(options.agentFlag(agentJar())));
    if (nativeAccess) {
      flags.add("--enable-native-access=ALL-UNNAMED");
    }
    String old = project.getProperties().getProperty(propertyName, "");
    String line = ArgLine.with(old, new OptionText().agentFlag(agentJar()), flags);
    project.getProperties().setProperty(propertyName, line);
    getLog().info(propertyName + " set to " + line);
  }

  /** Surefire would pass an undefined property's placeholder to the JVM. */
  @Override
  void standDown() {
    project.getProperties().putIfAbsent(propertyName, "");
  }
}
