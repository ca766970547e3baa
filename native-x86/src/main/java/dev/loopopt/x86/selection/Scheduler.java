package dev.loopopt.x86.selection;

import dev.loopopt.x86.machine.Instruction;
import dev.loopopt.x86.machine.Label;
import dev.loopopt.x86.machine.Opcode;
import dev.loopopt.x86.machine.Register;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lays out steps as instructions: loops tested at the bottom, and their exits out of line. */
final class Scheduler {
  /** An arm that runs less often than this leaves the straight path. */
  private static final float RARE = 0.2f;

  /** An arm that a profile never saw run still counts for something. */
  private static final float LEAST_SHARE = 0.01f;

  /** Where the exits of a loop go, and the registers that they set. */
  private record Destination(Label label, List<Register> results, float trips) {}

  private final Emitter emitter = new Emitter();
  private final List<Instruction> outOfLine = new ArrayList<>();
  private final List<Destination> loops = new ArrayList<>();

  private Scheduler() {}

  static List<Instruction> schedule(Map<Node, Register> arguments, Step.Sequence body) {
    Scheduler scheduler = new Scheduler();
    scheduler.count(body);
    Block top = new Block(null, 0, 1);
    for (Map.Entry<Node, Register> argument : arguments.entrySet()) {
      top.add(Instruction.move(declare(argument.getKey(), top), argument.getValue()));
    }
    scheduler.run(body.steps(), top);
    Register result = Register.fixed(Register.RAX);
    scheduler.emitter.copy(result, body.yields().get(0), top);
    top.add(new Instruction(Opcode.RETURN, 8, result));
    top.code.addAll(scheduler.outOfLine);
    return top.code;
  }

  private void count(Step.Sequence sequence) {
    for (Step step : sequence.steps()) {
      if (step instanceof Step.Access access && !access.node().isLoad()) {
        emitter.count(access.node());
      } else if (step instanceof Step.Branch branch) {
        count(branch.condition());
        count(branch.then());
        count(branch.otherwise());
      } else if (step instanceof Step.Exit exit) {
        count(exit.condition());
        count(exit.values());
      } else if (step instanceof Step.Repeat loop) {
        count(loop.test());
        count(loop.inits());
        count(loop.body());
      }
    }
    count(sequence.yields());
  }

  private void count(List<Node> nodes) {
    for (Node node : nodes) {
      emitter.count(node);
    }
  }

  private void count(@Nullable Condition condition) {
    if (condition instanceof Condition.Flags flags) {
      emitter.count(flags.writer());
    } else if (condition instanceof Condition.Pair pair) {
      count(pair.first());
      count(pair.second());
    }
  }

  private void run(List<Step> steps, Block block) {
    List<Node> waiting = new ArrayList<>();
    for (Step step : steps) {
      if (step instanceof Step.Access access && access.node().isLoad()) {
        waiting.add(access.node());
      } else if (step instanceof Step.Access access) {
        Instruction store = emitter.effect(access.node(), block);
        finishLoads(waiting, block);
        block.add(store);
      } else if (step instanceof Step.Exit exit) {
        exit(exit, block);
      } else if (step instanceof Step.Branch branch) {
        Label otherwise = new Label();
        List<Instruction> test = jumps(branch.condition().negated(), otherwise, block);
        finishLoads(waiting, block);
        addAll(test, block);
        branch(branch, otherwise, block);
      } else {
        finishLoads(waiting, block);
        repeat((Step.Repeat) step, block);
      }
    }
  }

  /** Allocation drops the loads that turn out to have been taken as memory operands. */
  private void finishLoads(List<Node> waiting, Block block) {
    for (Node load : waiting) {
      if (emitter.uses(load) > 0) {
        emitter.value(load, block);
      }
    }
    waiting.clear();
  }

  /** Emits what a condition needs, and returns the comparisons and jumps for when it holds. */
  private List<Instruction> jumps(Condition condition, Label target, Block block) {
    List<Instruction> code = new ArrayList<>();
    if (condition instanceof Condition.Flags flags) {
      code.add(emitter.effect(flags.writer(), block));
      code.add(Instruction.jump(flags.code(), target));
    } else if (condition instanceof Condition.Pair pair) {
      Label fails = new Label();
      Condition first = pair.all() ? pair.first().negated() : pair.first();
      code.addAll(jumps(first, pair.all() ? fails : target, block));
      code.addAll(jumps(pair.second(), target, block));
      code.add(Instruction.mark(fails));
    }
    return code;
  }

  private void exit(Step.Exit exit, Block block) {
    Label taken = new Label();
    addAll(jumps(exit.condition(), taken, block), block);
    Block leaving = block.child(1 / loops.getLast().trips());
    leaving.add(Instruction.mark(taken));
    assign(loops.getLast().results(), exit.values(), leaving);
    leaving.add(Instruction.jump(null, loops.getLast().label()));
    outOfLine.addAll(leaving.code);
  }

  private void branch(Step.Branch branch, Label otherwise, Block block) {
    List<Register> results = declare(branch.results(), block);
    Label end = new Label();
    arm(branch.then(), branch.bias(), results, end, block);
    block.add(Instruction.mark(otherwise));
    arm(branch.otherwise(), 1 - branch.bias(), results, end, block);
    block.add(Instruction.mark(end));
  }

  private void arm(
      Step.Sequence body, float share, List<Register> results, Label end, Block block) {
    Block arm = block.child(Math.max(share, LEAST_SHARE));
    if (share < RARE) {
      Label start = Label.ofRareArm(end);
      arm.add(Instruction.jump(null, start));
      arm.add(Instruction.mark(start));
    }
    run(body.steps(), arm);
    assign(results, body.yields(), arm);
    arm.add(Instruction.jump(null, end));
    block.code.addAll(arm.code);
  }

  /** The body is scheduled first, so that what it hoists lands in front of the loop. */
  private void repeat(Step.Repeat loop, Block block) {
    Label head = new Label(loop.innermost());
    Label finished = new Label();
    Destination end = new Destination(new Label(), declare(loop.results(), block), loop.trips());
    Block body = new Block(block, block.depth + 1, block.frequency * loop.trips());
    List<Register> variables = declare(loop.variables(), body);
    loops.add(end);
    run(loop.body().steps(), body);
    loops.removeLast();
    assign(variables, loop.body().yields(), body);
    Condition test = loop.test();
    List<Instruction> guard = List.of();
    if (test == null) {
      body.add(Instruction.jump(null, head));
    } else {
      addAll(jumps(test, head, body), body);
      guard = jumps(test.negated(), finished, body);
    }
    assign(variables, loop.inits(), block);
    addAll(guard, block);
    block.add(Instruction.mark(head));
    block.code.addAll(body.code);
    if (test != null) {
      block.add(Instruction.mark(finished));
      for (int i = 0; i < end.results().size(); i++) {
        block.add(Instruction.move(end.results().get(i), variables.get(i)));
      }
    }
    block.add(Instruction.mark(end.label()));
  }

  /** Sets all the registers at once: a source may be one of them. */
  private void assign(List<Register> targets, List<Node> sources, Block block) {
    Map<Integer, Register> copied = new LinkedHashMap<>();
    for (int i = 0; i < targets.size(); i++) {
      if (sources.get(i).home == null) {
        Register source = emitter.value(sources.get(i), block);
        if (source != targets.get(i) && targets.contains(source)) {
          Register saved = Register.virtual(source.bank(), source.bytes());
          block.add(Instruction.move(saved, source));
          source = saved;
        }
        copied.put(i, source);
      }
    }
    for (int i = 0; i < targets.size(); i++) {
      Register source = copied.get(i);
      if (source == null) {
        emitter.copy(targets.get(i), sources.get(i), block);
      } else if (source != targets.get(i)) {
        block.add(Instruction.move(targets.get(i), source));
      }
    }
  }

  private static List<Register> declare(List<Node> variables, Block block) {
    List<Register> registers = new ArrayList<>();
    for (Node variable : variables) {
      registers.add(declare(variable, block));
    }
    return registers;
  }

  private static Register declare(Node variable, Block block) {
    return block.define(variable, Register.virtual(variable.bank, variable.size));
  }

  private static void addAll(List<Instruction> code, Block block) {
    for (Instruction instruction : code) {
      block.add(instruction);
    }
  }
}
