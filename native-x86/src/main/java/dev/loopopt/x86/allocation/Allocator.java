package dev.loopopt.x86.allocation;

import dev.loopopt.x86.machine.Bank;
import dev.loopopt.x86.machine.Features;
import dev.loopopt.x86.machine.Form;
import dev.loopopt.x86.machine.Instruction;
import dev.loopopt.x86.machine.Opcode;
import dev.loopopt.x86.machine.Register;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Allocates one bank after another: coalesce, then assign and spill until everything fits. */
public final class Allocator {
  /** Those that need no saving come first, and {@code rbp}, which the frame may take, is last. */
  private static final List<Integer> GENERAL =
      List.of(0, 1, 2, 6, 7, 8, 9, 10, 11, 3, 12, 13, 14, 15, Register.RBP);

  private final Frame frame = new Frame();
  private final Spiller spiller = new Spiller(frame);
  private List<Instruction> code;

  private Allocator(List<Instruction> code) {
    this.code = code;
  }

  /** Returns real instructions on real registers, with a prologue and an epilogue. */
  public static List<Instruction> allocate(List<Instruction> code, Features features) {
    Allocator allocator = new Allocator(withoutDeadCode(code));
    if (features.includes(Features.AVX512)) {
      // k0 cannot be a predicate.
      allocator.allocate(Bank.MASK, range(1, 8));
    }
    allocator.allocate(Bank.VECTOR, range(0, features.vectorRegisters()));
    int general = GENERAL.size() - (allocator.frame.isRealigned() ? 1 : 0);
    allocator.allocate(Bank.GENERAL, GENERAL.subList(0, general));
    return allocator.frame.complete(allocator.code);
  }

  private void allocate(Bank bank, List<Integer> numbers) {
    code = Coalescer.coalesce(code, bank);
    while (true) {
      Liveness liveness = new Liveness(code, bank);
      if (liveness.intervals().isEmpty()) {
        return;
      }
      List<InnerLoop> loops = InnerLoop.all(code);
      weigh(liveness, loops, bank);
      List<Register> victims = new Assignment(numbers).assign(liveness.intervals());
      if (victims.isEmpty()) {
        return;
      }
      code = spiller.spill(code, loops, victims);
    }
  }

  /** Notes each interval's cost of spilling, its copies and its constraints. */
  private void weigh(Liveness liveness, List<InnerLoop> loops, Bank bank) {
    List<Interval> intervals = liveness.intervals();
    int next = 0;
    for (int i = 0; i < code.size(); i++) {
      Instruction instruction = code.get(i);
      next += next < loops.size() && loops.get(next).latch() < i ? 1 : 0;
      InnerLoop loop = next < loops.size() && loops.get(next).head() < i ? loops.get(next) : null;
      boolean low = instruction.opcode() != Opcode.COPY && !instruction.opcode().traits().hasEvex();
      for (int id : liveness.reads(i)) {
        Interval read = intervals.get(id);
        boolean loadedAhead =
            loop != null
                && loop.invariants().contains(read.register)
                && !spiller.isLoopCopy(read.register);
        read.cost +=
            (loop != null && loadedAhead ? code.get(loop.head()) : instruction).frequency();
        read.low |= low;
        read.gathers |= bank == Bank.VECTOR && instruction.opcode().form() == Form.V_GATHER;
      }
      for (int id : liveness.writes(i)) {
        Interval written = intervals.get(id);
        written.cost += written.register.home() == null ? 2 * instruction.frequency() : 0;
        written.low |= low;
      }
      if (instruction.opcode() == Opcode.COPY && instruction.register(0).bank() == bank) {
        liveness.of(instruction.register(0)).partners.add(instruction.register(1));
        liveness.of(instruction.register(1)).partners.add(instruction.register(0));
      }
    }
    for (Interval interval : intervals) {
      if (interval.register.isFixed() || spiller.isTemporary(interval.register)) {
        interval.cost = Float.POSITIVE_INFINITY;
      }
    }
  }

  /** Drops the instructions whose results nothing reads, such as loads that were also folded. */
  private static List<Instruction> withoutDeadCode(List<Instruction> code) {
    Set<Register> read = new HashSet<>();
    for (Instruction instruction : code) {
      read.addAll(instruction.reads());
    }
    List<Instruction> live = new ArrayList<>(code.size());
    for (Instruction instruction : code) {
      List<Register> writes = instruction.writes();
      if (writes.size() != 1 || read.contains(writes.get(0))) {
        live.add(instruction);
      }
    }
    return live;
  }

  private static List<Integer> range(int from, int to) {
    List<Integer> numbers = new ArrayList<>();
    for (int number = from; number < to; number++) {
      numbers.add(number);
    }
    return numbers;
  }
}
