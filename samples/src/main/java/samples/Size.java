package samples;

/** How much data a job works on. */
public enum Size {
  /** A dozen or two elements. */
  SMALL,
  /** Fits the processor's caches. */
  MEDIUM,
  /** Exceeds the caches of one core. */
  LARGE;

  public int pick(int small, int medium, int large) {
    return switch (this) {
      case SMALL -> small;
      case MEDIUM -> medium;
      case LARGE -> large;
    };
  }

  /** The length of an array that is read once. */
  public int elements() {
    return pick(21, 40_009, 6_000_011);
  }
}
