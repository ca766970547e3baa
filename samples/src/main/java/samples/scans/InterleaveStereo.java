package samples.scans;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Merges two audio channels into frames. */
public final class InterleaveStereo implements Job {
  private final short[] left;
  private final short[] right;
  private final short[] frames;

  public InterleaveStereo(Size size) {
    Inputs inputs = new Inputs();
    left = inputs.shorts(size.elements());
    right = inputs.shorts(left.length);
    frames = new short[2 * left.length];
  }

  @Override
  public Object run() {
    for (int frame = 0; frame < left.length; frame++) {
      frames[2 * frame] = left[frame];
      frames[2 * frame + 1] = right[frame];
    }
    return frames;
  }
}
