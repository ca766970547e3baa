package dev.loopopt.differential;

import dev.loopopt.remark.Remark;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Counts what happened to the programs of one configuration. */
final class Tally {
  private final List<Batch.Outcome> faults = new ArrayList<>();
  private final Map<String, Integer> events = new TreeMap<>();
  private int programs;
  private int withKernel;

  void add(Batch.Outcome outcome) {
    programs++;
    if (outcome.fault() != null) {
      faults.add(outcome);
    }
    List<Remark> ran = outcome.kernels();
    withKernel += ran.isEmpty() ? 0 : 1;
    Stream<String> causes =
        ran.isEmpty()
            ? outcome.remarks().stream()
                .map(remark -> remark.code().equals(Remark.KERNEL) ? "never-ran" : remark.code())
            : Stream.empty();
    Stream<String> passes =
        outcome.remarks().stream()
            .filter(remark -> ran.contains(remark) || !remark.code().equals(Remark.KERNEL))
            .flatMap(remark -> remark.passes().stream());
    Stream.concat(causes, passes).distinct().forEach(event -> events.merge(event, 1, Integer::sum));
  }

  List<Batch.Outcome> faults() {
    return List.copyOf(faults);
  }

  /** The share of programs in which a kernel passed its guards. */
  int percentWithKernel() {
    return 100 * withKernel / programs;
  }

  @Override
  public String toString() {
    return "%d programs, %d faults, %d ran a kernel (%d%%) %s"
        .formatted(programs, faults.size(), withKernel, percentWithKernel(), events);
  }
}
