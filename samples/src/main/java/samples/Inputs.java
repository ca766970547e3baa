package samples;

import java.util.Arrays;
import java.util.Random;

/** Pseudo-random data, the same in every run. Floating-point values lie between -1 and 1. */
public final class Inputs {
  private final Random random = new Random(1);

  public byte[] bytes(int length) {
    byte[] values = new byte[length];
    random.nextBytes(values);
    return values;
  }

  public short[] shorts(int length) {
    short[] values = new short[length];
    for (int i = 0; i < length; i++) {
      values[i] = (short) random.nextInt();
    }
    return values;
  }

  public float[] floats(int length) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = random.nextFloat(-1, 1);
    }
    return values;
  }

  public int[] ints(int length) {
    return random.ints(length).toArray();
  }

  public int[] ints(int length, int from, int below) {
    return random.ints(length, from, below).toArray();
  }

  public long[] longs(int length) {
    return random.longs(length).toArray();
  }

  public double[] doubles(int length) {
    return random.doubles(length, -1, 1).toArray();
  }

  public double[][] matrix(int rows, int columns) {
    double[][] matrix = new double[rows][];
    Arrays.setAll(matrix, row -> doubles(columns));
    return matrix;
  }

  /** A square matrix whose diagonal outweighs the rest of each row. */
  public double[][] dominantMatrix(int order) {
    double[][] matrix = matrix(order, order);
    for (int i = 0; i < order; i++) {
      matrix[i][i] = order + 1;
    }
    return matrix;
  }

  public char[] text(int length, String alphabet) {
    char[] text = new char[length];
    for (int i = 0; i < length; i++) {
      text[i] = alphabet.charAt(random.nextInt(alphabet.length()));
    }
    return text;
  }
}
