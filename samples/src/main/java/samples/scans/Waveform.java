package samples.scans;

import java.util.Arrays;
import samples.Inputs;
import samples.Job;
import samples.Size;

/** Keeps the loudest sample of every hundred, as an editor does to draw a recording. */
public final class Waveform implements Job {
  private static final int SAMPLES_PER_PIXEL = 100;

  private final short[] samples;
  private final int[] peaks;

  public Waveform(Size size) {
    samples = new Inputs().shorts(size.elements());
    peaks = new int[samples.length / SAMPLES_PER_PIXEL + 1];
  }

  @Override
  public Object run() {
    Arrays.fill(peaks, 0);
    for (int at = 0; at < samples.length; at++) {
      int pixel = at / SAMPLES_PER_PIXEL;
      peaks[pixel] = Math.max(peaks[pixel], Math.abs(samples[at]));
    }
    return peaks;
  }
}
