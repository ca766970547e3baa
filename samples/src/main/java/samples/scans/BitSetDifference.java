package samples.scans;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Subtracts one bit set from another, and counts what is left. */
public final class BitSetDifference implements Job {
  private final long[] kept;
  private final long[] removed;
  private final long[] difference;

  public BitSetDifference(Size size) {
    Inputs inputs = new Inputs();
    kept = inputs.longs(size.elements());
    removed = inputs.longs(kept.length);
    difference = new long[kept.length];
  }

  @Override
  public Object run() {
    long cardinality = 0;
    for (int word = kept.length; --word >= 0; ) {
      difference[word] = kept[word] & ~removed[word];
      cardinality += Long.bitCount(difference[word]);
    }
    return new Object[] {cardinality, difference};
  }
}
