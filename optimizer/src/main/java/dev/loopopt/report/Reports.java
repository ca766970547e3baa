package dev.loopopt.report;

import dev.loopopt.io.Failures;
import dev.loopopt.remark.Documents;
import dev.loopopt.remark.Remark;
import dev.loopopt.remark.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Reads and writes reports in every format. */
public final class Reports {
  private Reports() {}

  /**
   * Writes the format that the file's extension names.
   *
   * @param sources the source folders and jars from which a page takes its excerpts
   */
  public static void write(Report report, Path file, List<Path> sources) throws IOException {
    if (file.toString().endsWith(".html")) {
      try (Sources found = Sources.open(sources)) {
        Documents.write(file, Page.of(report, found));
      }
    } else {
      report.write(file);
    }
  }

  /** Joins JSON reports into one. */
  public static Report read(List<Path> files) throws IOException {
    Set<String> notes = new LinkedHashSet<>();
    List<Remark> remarks = new ArrayList<>();
    for (Path file : files) {
      try {
        Report report = Report.read(file);
        notes.addAll(report.notes());
        remarks.addAll(report.remarks());
      } catch (IOException e) {
        throw Failures.unreadable("JSON report", file, e);
      }
    }
    return Report.of(List.copyOf(notes), remarks);
  }
}
