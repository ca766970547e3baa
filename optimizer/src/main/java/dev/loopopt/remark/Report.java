package dev.loopopt.remark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The remarks of one run, hottest first. Among equals, optimized loops come first.
 *
 * @param notes what concerns the whole run, such as native access that was not granted
 */
public record Report(int version, List<String> notes, List<Remark> remarks) {
  public static final int VERSION = 1;

  private static final String BUILD_NOTE =
      "These are build-time decisions. The agent also inlines other classes and writes machine"
          + " code, so it optimizes more loops.";

  public Report {
    notes = List.copyOf(notes);
    remarks = List.copyOf(remarks);
  }

  public static Report of(List<String> notes, List<Remark> remarks) {
    List<Remark> sorted = new ArrayList<>(remarks);
    sorted.sort(
        Comparator.comparingLong(Remark::estimatedMillis).reversed().thenComparing(Remark::kind));
    return new Report(VERSION, notes, sorted);
  }

  /** The report of a build, which says what the agent would add. */
  public static Report ofBuild(List<Remark> remarks) {
    return of(List.of(BUILD_NOTE), remarks);
  }

  /** Reads a JSON report. */
  public static Report read(Path file) throws IOException {
    return Documents.read(file, Report.class, VERSION);
  }

  /** Writes the format that the file's extension names. */
  public void write(Path file) throws IOException {
    Documents.write(file, file.toString().endsWith(".json") ? Documents.json(this) : text());
  }

  public String text() {
    StringBuilder text = new StringBuilder();
    for (String note : notes) {
      text.append(note).append('\n');
    }
    for (Remark remark : remarks) {
      text.append(remark.summary()).append('\n');
      if (remark.estimatedMillis() > 0) {
        text.append("  time: about ").append(remark.estimatedMillis()).append(" ms\n");
      }
      if (remark.runs() + remark.handBacks() > 0) {
        text.append("  runs: ").append(remark.runs());
        text.append(", hand-backs: ").append(remark.handBacks()).append('\n');
      }
      for (String guard : remark.guards()) {
        text.append("  guard: ").append(guard).append('\n');
      }
      if (!remark.advice().isEmpty()) {
        text.append("  to change: ").append(remark.advice()).append('\n');
      }
    }
    return text.toString();
  }
}
