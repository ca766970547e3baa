package dev.loopopt.maven;

import dev.loopopt.remark.Report;
import dev.loopopt.report.Reports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;

/** Writes what optimize and the agent recorded as HTML pages with source excerpts, and as text. */
@Mojo(name = "report", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
@SuppressWarnings("NullAway.Init") // Maven sets the fields.
public final class ReportMojo extends LoopoptMojo {
  @Parameter(defaultValue = "${session}", readonly = true, required = true)
  private MavenSession session;

  @Override
  void run() throws IOException {
    List<String> recorded =
        List.of(BUILD_REPORT, AGENT_REPORT).stream()
            .filter(name -> Files.exists(workFile(name)))
            .toList();
    if (recorded.isEmpty()) {
      getLog().info("Nothing to report: neither optimize nor the agent has run in this module");
    }
    for (String name : recorded) {
      Report report = Reports.read(List.of(workFile(name)));
      Path page = workFile(name.replace(".json", ".html"));
      Reports.write(report, page, sources());
      Reports.write(report, workFile(name.replace(".json", ".txt")), List.of());
      getLog().info("Wrote " + page);
    }
  }

  /** Tests also run the loops of the modules that this one uses. */
  private List<Path> sources() {
    List<String> roots = new ArrayList<>(project.getCompileSourceRoots());
    roots.addAll(project.getTestCompileSourceRoots());
    for (MavenProject used :
        session.getProjectDependencyGraph().getUpstreamProjects(project, true)) {
      roots.addAll(used.getCompileSourceRoots());
    }
    return roots.stream().map(Path::of).filter(Files::isDirectory).toList();
  }
}
