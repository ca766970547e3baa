package dev.loopopt.x86.machine;

/**
 * How an opcode is encoded and what it allows, parsed from words in {@link Opcode}'s table.
 *
 * <p>The first word is the prefix, the escape and the opcode byte, in hexadecimal. The others are:
 *
 * <ul>
 *   <li>{@code vex}, {@code evex}: has only that encoding. Otherwise a name that starts with V has
 *       both, one that starts with K has VEX, and the rest are legacy.
 *   <li>{@code W1}; {@code E1}: W is set in EVEX alone. Otherwise W tells a size of 8 from 4.
 *   <li>{@code L1}: VEX.L is set whatever the size. {@code rex}: has a byte register.
 *   <li>{@code /n}: the reg field. {@code cc}: the immediate is a condition, added to the opcode.
 *   <li>{@code ib}, {@code id}: an immediate of 1 or 4 bytes; {@code iz}: either, as needed.
 *   <li>{@code mN}: accesses N bytes of memory, or takes none for 0; {@code hN}: 1/N of its size.
 *   <li>{@code kN}: a mask can select among its results, which are lanes of N bytes.
 *   <li>{@code c}: commutative. {@code $x}: cycles at full throughput, if not a third.
 * </ul>
 */
public final class Traits {
  /** The kinds of immediate. */
  public enum Immediate {
    NONE,
    BYTE,
    INT,
    SHORTEST,
    CONDITION
  }

  private int prefix;
  private int map;
  private int code;
  private int digit = -1;
  private boolean vex;
  private boolean evex;
  private boolean wide;
  private boolean wideInEvex;
  private boolean forcesLength;
  private boolean forcesRex;
  private Immediate immediate = Immediate.NONE;
  private int memoryBytes = -1;
  private int memoryDivisor = 1;
  private int maskedLane;
  private boolean commutative;
  private String cycles = "0.33";

  Traits(String name, String words) {
    evex = name.charAt(0) == 'V';
    vex = evex || name.charAt(0) == 'K';
    String[] all = words.split(" ", -1);
    parseBytes(all[0]);
    for (int i = 1; i < all.length; i++) {
      parse(all[i]);
    }
  }

  private void parseBytes(String hex) {
    long bytes = Long.parseLong(hex, 16);
    code = (int) bytes & 0xFF;
    bytes >>= 8;
    map = (bytes & 0xFF) == 0x0F ? 1 : (bytes & 0xFF) == 0x38 ? 2 : (bytes & 0xFF) == 0x3A ? 3 : 0;
    prefix = (int) (bytes >> (8 * Math.min(map, 2)));
  }

  private void parse(String word) {
    switch (word) {
      case "vex", "evex" -> {
        vex = word.equals("vex");
        evex = !vex;
      }
      case "W1" -> wide = true;
      case "E1" -> wideInEvex = true;
      case "L1" -> forcesLength = true;
      case "rex" -> forcesRex = true;
      case "cc" -> immediate = Immediate.CONDITION;
      case "ib" -> immediate = Immediate.BYTE;
      case "id" -> immediate = Immediate.INT;
      case "iz" -> immediate = Immediate.SHORTEST;
      case "c" -> commutative = true;
      default -> parseNumber(word.charAt(0), word.substring(1));
    }
  }

  private void parseNumber(char kind, String number) {
    switch (kind) {
      case '/' -> digit = Integer.parseInt(number);
      case 'm' -> memoryBytes = Integer.parseInt(number);
      case 'h' -> memoryDivisor = Integer.parseInt(number);
      case 'k' -> maskedLane = Integer.parseInt(number);
      case '$' -> cycles = number;
      default -> throw new IllegalArgumentException(kind + number);
    }
  }

  /** The mandatory prefix byte, or zero. */
  public int prefix() {
    return prefix;
  }

  /** 0 for no escape, then 1 to 3 for 0F, 0F38 and 0F3A. */
  public int map() {
    return map;
  }

  public int code() {
    return code;
  }

  public int digit() {
    return digit;
  }

  public boolean hasVex() {
    return vex;
  }

  public boolean hasEvex() {
    return evex;
  }

  public boolean isWide(int size, boolean inEvex) {
    return wide || (inEvex && wideInEvex) || size == 8;
  }

  public boolean forcesLength() {
    return forcesLength;
  }

  public boolean forcesRex() {
    return forcesRex;
  }

  public Immediate immediate() {
    return immediate;
  }

  /** The bytes that a memory operand covers at an operand size; zero if there can be none. */
  public int memoryBytes(int size) {
    return memoryBytes >= 0 ? memoryBytes : size / memoryDivisor;
  }

  public int maskedLane() {
    return maskedLane;
  }

  public boolean isCommutative() {
    return commutative;
  }

  public double cycles() {
    return Double.parseDouble(cycles);
  }
}
