package samples.scans;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Copies a buffer, and reverses the copy in place from both ends. */
public final class ReverseBytes implements Job {
  private final byte[] original;
  private final byte[] reversed;

  public ReverseBytes(Size size) {
    original = new Inputs().bytes(size.elements());
    reversed = new byte[original.length];
  }

  @Override
  public Object run() {
    System.arraycopy(original, 0, reversed, 0, original.length);
    reverse(reversed);
    return reversed;
  }

  private static void reverse(byte[] bytes) {
    for (int left = 0, right = bytes.length - 1; left < right; left++, right--) {
      byte held = bytes[left];
      bytes[left] = bytes[right];
      bytes[right] = held;
    }
  }
}
