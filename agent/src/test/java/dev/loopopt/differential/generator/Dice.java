package dev.loopopt.differential.generator;

import java.util.List;
import java.util.SplittableRandom;

/** Seeded choices. */
public final class Dice {
  private final SplittableRandom random;

  public Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  public boolean percent(int chance) {
    return random.nextInt(100) < chance;
  }

  /** Includes both ends. */
  public int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  public long bits() {
    return random.nextLong();
  }

  public <T> T among(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @SafeVarargs
  public final <T> T oneOf(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
