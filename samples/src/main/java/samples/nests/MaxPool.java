package samples.nests;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** The max-pooling layer of a neural network, on a flat channel-major tensor. */
public final class MaxPool implements Job {
  private final int channels;
  private final int side;
  private final int window;
  private final float[] input;
  private final float[] output;

  public MaxPool(Size size) {
    channels = size.pick(2, 16, 128);
    side = size.pick(12, 112, 224);
    window = 2;
    input = new Inputs().floats(channels * side * side);
    output = new float[input.length / (window * window)];
  }

  @Override
  public Object run() {
    int pooled = side / window;
    int written = 0;
    for (int c = 0; c < channels; c++) {
      for (int oy = 0; oy < pooled; oy++) {
        for (int ox = 0; ox < pooled; ox++) {
          float max = Float.NEGATIVE_INFINITY;
          for (int wy = 0; wy < window; wy++) {
            for (int wx = 0; wx < window; wx++) {
              float value = input[(c * side + oy * window + wy) * side + ox * window + wx];
              if (value > max) {
                max = value;
              }
            }
          }
          output[written++] = max;
        }
      }
    }
    return output;
  }
}
