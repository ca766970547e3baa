package dev.loopopt.differential.driver;

import dev.loopopt.bytecode.emit.KernelLoader;
import dev.loopopt.ir.Interpreter;
import dev.loopopt.ir.Routine;
import dev.loopopt.vector.NativeBackend;
import dev.loopopt.x86.X86Target;
import dev.loopopt.x86.machine.Features;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Plans and encodes for the instruction set that the property {@code features} names, but runs the
 * IR's interpreter. That needs no such processor, and notices a read past an array's end, which
 * machine code gets away with.
 */
public final class SimulatedBackend implements NativeBackend, NativeBackend.Provider {
  private final X86Target target = new X86Target(Features.valueOf(System.getProperty("features")));

  @Override
  public Optional<NativeBackend> detect() {
    return Optional.of(this);
  }

  @Override
  public X86Target target() {
    return target;
  }

  @Override
  public MethodHandle compile(Routine routine) {
    target.translate(routine);
    try {
      return MethodHandles.lookup()
          .bind(new Code(routine), "run", MethodType.methodType(Object.class, Object[].class))
          .asCollector(Object[].class, routine.params().size())
          .asType(KernelLoader.type(routine));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(routine.name(), e);
    }
  }

  @Override
  public String disassemble(Routine routine) {
    return target.translate(routine).disassemble();
  }

  static final class Code {
    private final Routine routine;
    private final Racer racer;
    private int calls;

    Code(Routine routine) {
      this.routine = routine;
      this.racer = new Racer(routine);
    }

    Object run(Object[] arguments) {
      if (Integer.bitCount(++calls) == 1) {
        racer.race(arguments);
      }
      List<Object> yields = Interpreter.run(routine, Arrays.asList(arguments), null);
      return yields.isEmpty() ? null : yields.get(0);
    }
  }
}
