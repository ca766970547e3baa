package dev.loopopt.archive;

import dev.loopopt.remark.Remark;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** What became of a bundle's classes, in the bundle's order. */
public record Batch(List<Rewritten> classes) {
  /** What {@link Bundle#write} takes. */
  public SortedMap<String, byte[]> changes() {
    SortedMap<String, byte[]> changes = new TreeMap<>();
    classes.forEach(type -> changes.putAll(type.files()));
    return changes;
  }

  public List<Remark> remarks() {
    return classes.stream().flatMap(type -> type.remarks().stream()).toList();
  }

  public List<String> warnings() {
    return classes.stream().flatMap(type -> type.warnings().stream()).toList();
  }

  /** The remarks that a level of the {@code verbose} option shows. */
  public List<Remark> remarksAt(int verbose) {
    return remarks().stream().filter(remark -> verbose >= (isApplied(remark) ? 1 : 2)).toList();
  }

  /** One line, such as {@code 3 of 9 loops optimized, in 2 of 40 classes}. */
  public String summary() {
    List<Remark> remarks = remarks();
    long before = classes.stream().filter(Rewritten::rewrittenBefore).count();
    return remarks.stream().filter(Batch::isApplied).count()
        + " of "
        + remarks.size()
        + " loops optimized, in "
        + classes.stream().filter(type -> !type.files().isEmpty()).count()
        + " of "
        + classes.size()
        + " classes"
        + (before > 0 ? "; " + before + " already rewritten" : "");
  }

  private static boolean isApplied(Remark remark) {
    return remark.kind() == Remark.Kind.APPLIED;
  }
}
