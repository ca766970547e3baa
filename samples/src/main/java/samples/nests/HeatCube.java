package samples.nests;

import java.util.Arrays;
import samples.Inputs;
import samples.Job;
import samples.Size;

/** Diffuses heat through a cube with a seven-point stencil. */
public final class HeatCube implements Job {
  private static final int STEPS = 8;
  private static final float RATE = 0.125f;

  private final float[][][] start;
  private final float[][][] even;
  private final float[][][] odd;

  public HeatCube(Size size) {
    int side = size.pick(8, 56, 200);
    Inputs inputs = new Inputs();
    start = new float[side][side][];
    for (float[][] plane : start) {
      Arrays.setAll(plane, y -> inputs.floats(side));
    }
    even = new float[side][side][side];
    odd = new float[side][side][side];
  }

  @Override
  public Object run() {
    float[][][] from = start;
    for (int step = 0; step < STEPS; step++) {
      float[][][] to = step % 2 == 0 ? even : odd;
      diffuse(from, to);
      from = to;
    }
    return from;
  }

  private static void diffuse(float[][][] u, float[][][] next) {
    for (int x = 1; x < u.length - 1; x++) {
      for (int y = 1; y < u[x].length - 1; y++) {
        for (int z = 1; z < u[x][y].length - 1; z++) {
          float around =
              u[x - 1][y][z]
                  + u[x + 1][y][z]
                  + u[x][y - 1][z]
                  + u[x][y + 1][z]
                  + u[x][y][z - 1]
                  + u[x][y][z + 1];
          next[x][y][z] = u[x][y][z] + RATE * (around - 6 * u[x][y][z]);
        }
      }
    }
  }
}
