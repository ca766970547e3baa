package dev.loopopt.benchmarks;

import java.util.List;
import java.util.Locale;

/** A measured value with half the width of its confidence interval. */
record Estimate(double value, double error) {
  /** The quotient, for independent errors. */
  Estimate over(Estimate divisor) {
    double ratio = value / divisor.value;
    return new Estimate(ratio, ratio * Math.hypot(relativeError(), divisor.relativeError()));
  }

  static Estimate geometricMean(List<Estimate> estimates) {
    double logs = 0;
    double relativeError = 0;
    for (Estimate estimate : estimates) {
      logs += Math.log(estimate.value);
      relativeError = Math.hypot(relativeError, estimate.relativeError());
    }
    double mean = Math.exp(logs / estimates.size());
    return new Estimate(mean, mean * relativeError / estimates.size());
  }

  private double relativeError() {
    return error / value;
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, value < 1 ? "%.3f +- %.3f" : "%.2f +- %.2f", value, error);
  }
}
