package samples.scans;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** The ones' complement sum of big-endian words that IP packets carry. */
public final class InternetChecksum implements Job {
  private final byte[] packet;

  public InternetChecksum(Size size) {
    packet = new Inputs().bytes(2 * size.elements());
  }

  @Override
  public Object run() {
    return checksum(packet, 0, packet.length);
  }

  private static long checksum(byte[] buffer, int offset, int length) {
    long sum = 0;
    while (length > 1) {
      sum += ((buffer[offset] & 0xff) << 8) | (buffer[offset + 1] & 0xff);
      offset += 2;
      length -= 2;
    }
    while (sum >> 16 != 0) {
      sum = (sum & 0xffff) + (sum >> 16);
    }
    return ~sum & 0xffff;
  }
}
