import static java.lang.invoke.MethodHandles.byteArrayViewVarHandle;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Strings, buffers, lists and boxes. */
public class Containers {
  static byte[] bytes = "a frame of some forty bytes, more or less".getBytes();
  static int sum;
  static final VarHandle LONGS = byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  static final VarHandle CHARS = byteArrayViewVarHandle(char[].class, ByteOrder.BIG_ENDIAN);
  static final VarHandle FLOATS = byteArrayViewVarHandle(float[].class, ByteOrder.BIG_ENDIAN);

  public static void viewHandles() {
    for (int i = 0; ; i += 5) {
      sum += (char) CHARS.get(bytes, i) + Float.floatToIntBits((float) FLOATS.get(bytes, i));
      LONGS.set(bytes, i + 1, (long) LONGS.get(bytes, i) * 3);
      CHARS.set(bytes, i, (char) sum);
    }
  }

  static <T> int same(T a, T b) {
    return a.equals(b) ? 1 : 0;
  }

  public static void equalBoxes() {
    Character real = 'a';
    for (byte b : bytes) {
      sum = sum * 3 + same((char) b, real) + same(real, (char) b) + same(b, (int) b);
      sum += same(0.0 / (b & 1), 0.0 / (b & 2)) + same(0f * (b - 99), 0f);
    }
  }

  public static void stringOverrun() {
    String text = "héllo €";
    for (int i = 0; i <= text.length(); i++) sum = sum * 31 + text.charAt(i);
  }

  public static void charSequences() {
    CharSequence[] words = {"one", "", "three"};
    for (CharSequence word : words) {
      for (int i = 0; i < word.length(); i++) sum += word.charAt(i);
    }
  }

  public static void slicedBuffer() {
    ByteBuffer buffer = ByteBuffer.wrap(bytes, 3, 20).slice().limit(11);
    for (int i = buffer.position(); i <= buffer.remaining(); i++) {
      buffer.put(i, (byte) (buffer.get(i) ^ buffer.capacity()));
    }
  }

  public static void coldByteOrders() {
    ByteBuffer big = ByteBuffer.wrap(bytes);
    ByteBuffer little = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; ; i += 3) {
      sum += big.getShort(i) + little.getChar(i) + big.getInt(i) + (int) little.getFloat(i);
      little.putLong(i, big.getLong(i) * 3).putShort(i, (short) sum);
      big.putFloat(i + 1, i);
      if (i == 9) big.order(ByteOrder.LITTLE_ENDIAN);
    }
  }

  public static Object floatBuffer() {
    FloatBuffer buffer = FloatBuffer.wrap(new float[] {1, 2, 3, 4});
    for (int i = 1; i < buffer.limit(); i++) buffer.put(i, buffer.get(i) * buffer.get(i - 1));
    return buffer;
  }

  public static void listOfBoxes() {
    List<Integer> list = new ArrayList<>(Arrays.asList(3, 1, 4000, null));
    for (int i = 0; i < list.size(); i++) sum += list.get(i) * list.get(i).doubleValue();
  }

  public static void iteratorsInside() {
    List<int[]> rows = new ArrayList<>(Arrays.asList(new int[] {1, 2}, new int[] {3}, new int[0]));
    for (int round = 0; round < 3; round++) {
      for (int[] row : rows) {
        if (row.length == round) continue;
        for (int[] other : rows) {
          for (int value : other) sum = sum * 3 + value + row.length;
        }
      }
    }
  }

  public static Object fills() {
    int[][] rows = new int[3][4];
    for (int i = 0; i < 3; i++) Arrays.fill(rows[i], 1, 3, Integer.reverse(i));
    return rows;
  }
}
