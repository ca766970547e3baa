package dev.loopopt.x86.selection;

import static dev.loopopt.x86.machine.Opcode.KMOVQ;
import static dev.loopopt.x86.machine.Opcode.VMOVUPS;
import static dev.loopopt.x86.machine.Opcode.VPXORD_ZERO;

import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import dev.loopopt.x86.machine.Bank;
import dev.loopopt.x86.machine.Features;
import dev.loopopt.x86.machine.Memory;
import dev.loopopt.x86.machine.Opcode;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes nodes, and each pure one only once. */
final class Graph {
  private static final int XMM = 16;

  final Features features;
  private final Map<List<?>, Node> known = new HashMap<>();

  Graph(Features features) {
    this.features = features;
  }

  boolean hasAvx512() {
    return features.includes(Features.AVX512);
  }

  boolean hasExtensions() {
    return features.includes(Features.AVX512_EXTENDED);
  }

  /** The bytes that a value of the type fills. */
  static int bytes(Type type) {
    return type.lanes() * type.lane().bytes();
  }

  static Bank bank(Type type) {
    boolean general = type.isReference() || (type instanceof Prim prim && !prim.isFloating());
    return general ? Bank.GENERAL : Bank.VECTOR;
  }

  /** The operand size for a type. What a register holds beyond the type's bytes is arbitrary. */
  static int size(Type type) {
    return type.isReference() ? 8 : Math.max(bytes(type), bank(type) == Bank.GENERAL ? 4 : XMM);
  }

  Node op(Opcode opcode, int size, Node... inputs) {
    return op(opcode, size, 0, inputs);
  }

  Node op(Opcode opcode, int size, int immediate, Node... inputs) {
    return pure(opcode, size, immediate, List.of(inputs), null, null);
  }

  /** The instruction of {@code node} on the lanes of a mask only. */
  Node masked(Node node, Node mask, Node fallback) {
    Node kept = fallback.isZero() ? null : fallback;
    return pure(node.opcode, node.size, node.immediate, node.inputs, mask, kept);
  }

  private Node pure(
      Opcode opcode,
      int size,
      int immediate,
      List<Node> inputs,
      @Nullable Node mask,
      @Nullable Node fallback) {
    List<?> key = Arrays.asList(opcode, size, immediate, inputs, mask, fallback);
    Node node = known.get(key);
    if (node == null) {
      Bank bank = resultBank(opcode);
      node =
          new Node(Node.Kind.PURE, opcode, bank, size, immediate, inputs, mask, fallback, null, 0);
      known.put(key, node);
    }
    return node;
  }

  static Node access(Opcode opcode, int size, int depth, @Nullable Node mask, Node... inputs) {
    Bank bank = resultBank(opcode);
    return new Node(
        Node.Kind.ACCESS, opcode, bank, size, 0, List.of(inputs), mask, null, null, depth);
  }

  private static Bank resultBank(Opcode opcode) {
    return opcode.form().writes(0) ? opcode.form().bank(0) : Bank.FLAGS;
  }

  Node address(Node base, @Nullable Node index, int scale, int offset) {
    List<Node> parts = index == null ? List.of(base) : List.of(base, index);
    Node address =
        new Node(
            Node.Kind.ADDRESS, Opcode.LEA, Bank.GENERAL, scale, offset, parts, null, null, null, 0);
    Node earlier = known.putIfAbsent(List.of(parts, scale, offset), address);
    return earlier == null ? address : earlier;
  }

  static Node argument(int position) {
    return stored(Opcode.MOV, 8, 0, new Memory.Argument(position));
  }

  Node integer(long value) {
    Opcode opcode = value == (int) value ? Opcode.MOV_CONSTANT : Opcode.MOV;
    return constant(opcode, (int) value, pack(8, value));
  }

  Node maskBits(long bits) {
    return constant(KMOVQ, 0, pack(8, bits));
  }

  Node zero() {
    return constant(VPXORD_ZERO, 0, new byte[features.vectorBytes()]);
  }

  /** A vector register of {@code size} bytes with the same bits in every lane. */
  Node splat(int size, int laneBytes, long bits) {
    long[] lanes = new long[size / laneBytes];
    Arrays.fill(lanes, bits);
    return lanes(laneBytes, lanes);
  }

  Node splat(Type type, long bits) {
    return splat(size(type), type.lane().bytes(), bits);
  }

  Node lanes(int laneBytes, long... lanes) {
    byte[] data = pack(laneBytes, lanes);
    return Arrays.equals(data, new byte[data.length])
        ? zero()
        : constant(VMOVUPS, 0, Arrays.copyOf(data, Math.max(XMM, data.length)));
  }

  /** The address of a table of bytes. */
  Node table(long[] bytes) {
    return op(Opcode.LEA, 8, constant(Opcode.MOV, 0, pack(1, bytes)));
  }

  private Node constant(Opcode opcode, int immediate, byte[] data) {
    List<?> key = List.of(opcode, ByteBuffer.wrap(data));
    Node node = known.get(key);
    if (node == null) {
      node = stored(opcode, data.length, immediate, new Memory.Constant(data));
      known.put(key, node);
    }
    return node;
  }

  private static Node stored(Opcode opcode, int size, int immediate, Memory home) {
    Bank bank = resultBank(opcode);
    return new Node(
        Node.Kind.STORED, opcode, bank, size, immediate, List.of(), null, null, home, 0);
  }

  private static byte[] pack(int laneBytes, long... lanes) {
    byte[] data = new byte[lanes.length * laneBytes];
    for (int i = 0; i < data.length; i++) {
      data[i] = (byte) (lanes[i / laneBytes] >> (8 * (i % laneBytes)));
    }
    return data;
  }
}
