package dev.loopopt.x86.encoding;

import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.dec.Decoder;
import com.github.icedland.iced.x86.fmt.StringOutput;
import com.github.icedland.iced.x86.fmt.intel.IntelFormatter;
import java.util.Arrays;
import java.util.HexFormat;

/** Instructions followed by their constants. It runs at any address that is a multiple of 64. */
public final class MachineCode {
  private final byte[] image;
  private final int instructionBytes;

  MachineCode(byte[] image, int instructionBytes) {
    this.image = image;
    this.instructionBytes = instructionBytes;
  }

  public byte[] image() {
    return image.clone();
  }

  /** One line per instruction: its offset, then Intel's syntax. */
  public String disassemble() {
    return Listing.of(Arrays.copyOf(image, instructionBytes));
  }

  /** A class of its own, so that the decoder is loaded only for a listing. */
  private static final class Listing {
    static String of(byte[] code) {
      IntelFormatter formatter = new IntelFormatter();
      formatter.getOptions().setSpaceAfterOperandSeparator(true);
      formatter.getOptions().setBranchLeadingZeros(false);
      formatter.getOptions().setShowBranchSize(false);
      StringBuilder text = new StringBuilder();
      StringOutput line = new StringOutput();
      Decoder decoder = new Decoder(64, code);
      while (decoder.getIP() < code.length) {
        Instruction instruction = decoder.decode();
        formatter.format(instruction, line);
        text.append(HexFormat.of().withUpperCase().toHexDigits((short) instruction.getIP()));
        text.append("  ").append(line.toStringAndReset()).append('\n');
      }
      return text.toString();
    }
  }
}
