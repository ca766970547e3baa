package samples.scans;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Amplifies audio, clamps it, and rounds it to 16 bits. */
public final class FloatToPcm implements Job {
  private final float[] audio;
  private final short[] pcm;

  public FloatToPcm(Size size) {
    audio = new Inputs().floats(size.elements());
    pcm = new short[audio.length];
  }

  @Override
  public Object run() {
    convert(audio, 1.25f, pcm);
    return pcm;
  }

  private static void convert(float[] audio, float gain, short[] pcm) {
    for (int i = 0; i < audio.length; i++) {
      float level = audio[i] * gain;
      if (level > 1f) {
        level = 1f;
      } else if (level < -1f) {
        level = -1f;
      }
      pcm[i] = (short) Math.round(level * Short.MAX_VALUE);
    }
  }
}
