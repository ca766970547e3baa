package dev.loopopt.cli;

import java.util.Arrays;
import java.util.Locale;

/** The middle and the extremes of some measurements. */
record Spread(double median, double least, double most) {
  static Spread of(double[] values) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    int last = sorted.length - 1;
    return new Spread((sorted[last / 2] + sorted[(last + 1) / 2]) / 2, sorted[0], sorted[last]);
  }

  String format(String unit) {
    return String.format(Locale.ROOT, "%7.2f%-2s  (%.2f to %.2f)", median, unit, least, most);
  }
}
