package samples.scans;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Removes the four-byte mask from the payload of a WebSocket frame. */
public final class UnmaskFrame implements Job {
  private static final int HEADER = 6;

  private final byte[] frame;
  private final byte[] mask;
  private final byte[] payload;

  public UnmaskFrame(Size size) {
    Inputs inputs = new Inputs();
    payload = new byte[size.elements()];
    frame = inputs.bytes(HEADER + payload.length);
    mask = inputs.bytes(4);
  }

  @Override
  public Object run() {
    for (int i = 0; i < payload.length; i++) {
      payload[i] = (byte) (frame[HEADER + i] ^ mask[i % 4]);
    }
    return payload;
  }
}
