package dev.loopopt.maven;

import dev.loopopt.io.Failures;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;

/** What the goals share: skipping, failing with a cause, and the files under target/loopopt. */
@SuppressWarnings("NullAway.Init") // Maven sets the fields.
abstract class LoopoptMojo extends AbstractMojo {
  static final String BUILD_REPORT = "build.json";
  static final String AGENT_REPORT = "agent.json";

  @Parameter(defaultValue = "${project}", readonly = true, required = true)
  MavenProject project;

  @Parameter(defaultValue = "${plugin}", readonly = true, required = true)
  PluginDescriptor plugin;

  /** Builds as if the plugin were absent. */
  @Parameter(property = "loopopt.skip", defaultValue = "false")
  private boolean skip;

  /** Throws {@link IllegalArgumentException} for a bad parameter. */
  abstract void run() throws IOException;

  /** What even a skipped goal must do. */
  void standDown() throws IOException {}

  @Override
  public final void execute() throws MojoFailureException {
    try {
      if (skip) {
        getLog().info("Skipped");
        standDown();
      } else {
        run();
      }
    } catch (IOException e) {
      throw new MojoFailureException(Failures.describe(e));
    } catch (IllegalArgumentException e) {
      throw new MojoFailureException(e.getMessage());
    }
  }

  Path workFile(String name) {
    return Path.of(project.getBuild().getDirectory(), "loopopt", name);
  }

  /** The self-contained jar among the plugin's dependencies. */
  Path agentJar() {
    return plugin.getArtifacts().stream()
        .filter(artifact -> artifact.getArtifactId().equals("loopopt-agent"))
        .findFirst()
        .orElseThrow()
        .getFile()
        .toPath();
  }
}
