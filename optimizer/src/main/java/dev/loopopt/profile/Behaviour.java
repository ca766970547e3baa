package dev.loopopt.profile;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a nest did on one run's values, by source line. It only steers estimates.
 *
 * @param trips the mean number of iterations of each loop
 * @param bias the share of each branch's runs in which its condition held
 */
public record Behaviour(Map<Integer, Double> trips, Map<Integer, Double> bias) {
  public static final Behaviour UNKNOWN = new Behaviour(Map.of(), Map.of());

  /** The bias of a branch about which nothing is known. */
  public static final double EVEN = 0.5;

  public Behaviour {
    trips = within(trips, Integer.MAX_VALUE);
    bias = within(bias, 1);
  }

  private static Map<Integer, Double> within(Map<Integer, Double> values, double most) {
    for (double value : values.values()) {
      if (!(0 <= value && value <= most)) {
        throw new IllegalArgumentException(value + " is not between 0 and " + most);
      }
    }
    return Collections.unmodifiableMap(new TreeMap<>(values));
  }
}
