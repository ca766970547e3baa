package dev.loopopt.x86.machine;

/**
 * The operands of an opcode, in Intel's order. Each is three letters: it is read ({@code r}),
 * written ({@code w}) or updated ({@code u}); it is a general, vector or mask ({@code k}) register;
 * and it is encoded in ModRM's {@code R}eg or r/{@code M} field, in {@code V}vvv, in the {@code
 * O}pcode, in the {@code I}mmediate, or not at all.
 */
public enum Form {
  NONE(""),
  COPY("wg- rg-"),
  G("wgM"),
  G_G("wgR rgM"),
  G_GG("wgR rgV rgM"),
  G_SHIFT("wgR rgM rgV"),
  G_UPDATE("ugM"),
  G_UPDATE_G("ugR rgM"),
  G_IN_OPCODE("ugO"),
  G_EXTEND("wg- rg-"),
  G_DIVIDE("ug- ug- rgM"),
  G_MULTIPLY("ug- wg- rgM"),
  READ_G("rgM"),
  READ_GG("rgR rgM"),
  STORE_G("rgM rgR"),
  G_V("wgR rvM"),
  G_FROM_V("wgM rvR"),
  G_K("wgR rkM"),
  V_ZERO("wvR wvV wvM"),
  V_G("wvR rgM"),
  V_V("wvR rvM"),
  V_VG("wvR rvV rgM"),
  V_VV("wvR rvV rvM"),
  V_VVV("wvR rvV rvM rvI"),
  V_SHIFT("wvV rvM"),
  V_FROM_V("wvM rvR"),
  V_UPDATE_V("uvR rvM"),
  V_UPDATE_VV("uvR rvV rvM"),
  V_GATHER("uvR rvM rvV"),
  READ_VV("rvR rvM"),
  STORE_V("rvM rvR"),
  STORE_VV("rvM rvV rvR"),
  K_G("wkR rgM"),
  K_K("wkR rkM"),
  K_KK("wkR rkV rkM"),
  K_VV("wkR rvV rvM"),
  READ_KK("rkR rkM"),
  STORE_K("rkM rkR");

  private final String letters;
  private final int count;
  private final int memory;

  Form(String letters) {
    this.letters = letters;
    this.count = (letters.length() + 1) / 4;
    this.memory = position('M');
  }

  public int count() {
    return count;
  }

  public boolean reads(int operand) {
    return letters.charAt(4 * operand) != 'w';
  }

  public boolean writes(int operand) {
    return letters.charAt(4 * operand) != 'r';
  }

  public Bank bank(int operand) {
    return switch (letters.charAt(4 * operand + 1)) {
      case 'g' -> Bank.GENERAL;
      case 'v' -> Bank.VECTOR;
      default -> Bank.MASK;
    };
  }

  /** The operand that is encoded in a field, or -1. */
  public int position(char field) {
    int at = letters.indexOf(field);
    return at < 0 ? -1 : at / 4;
  }

  /** The operand that may be in memory, or -1. */
  public int memory() {
    return memory;
  }
}
