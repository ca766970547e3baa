package samples.nests;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** A convolution over several channels, with bias and rectifier, on flat tensors. */
public final class ConvolutionLayer implements Job {
  private static final int KERNEL = 3;

  private final int inChannels;
  private final int outChannels;
  private final int side;
  private final float[] input;
  private final float[] weights;
  private final float[] bias;
  private final float[] output;

  public ConvolutionLayer(Size size) {
    inChannels = size.pick(2, 16, 32);
    outChannels = size.pick(3, 24, 48);
    side = size.pick(9, 58, 194);
    Inputs inputs = new Inputs();
    input = inputs.floats(inChannels * side * side);
    weights = inputs.floats(outChannels * inChannels * KERNEL * KERNEL);
    bias = inputs.floats(outChannels);
    output = new float[outChannels * side * side];
  }

  @Override
  public Object run() {
    int outSide = side - KERNEL + 1;
    for (int oc = 0; oc < outChannels; oc++) {
      for (int y = 0; y < outSide; y++) {
        for (int x = 0; x < outSide; x++) {
          float acc = bias[oc];
          for (int ic = 0; ic < inChannels; ic++) {
            int filter = (oc * inChannels + ic) * KERNEL * KERNEL;
            for (int ky = 0; ky < KERNEL; ky++) {
              for (int kx = 0; kx < KERNEL; kx++) {
                acc +=
                    weights[filter + ky * KERNEL + kx]
                        * input[(ic * side + y + ky) * side + x + kx];
              }
            }
          }
          output[(oc * outSide + y) * outSide + x] = Math.max(acc, 0f);
        }
      }
    }
    return output;
  }
}
