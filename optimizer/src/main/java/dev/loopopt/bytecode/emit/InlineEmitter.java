package dev.loopopt.bytecode.emit;

import dev.loopopt.ir.Callee;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.commons.InstructionAdapter;
import org.objectweb.asm.tree.ClassNode;

/**
 * Emits a routine in the middle of an application's method. It writes no stack map frames, and
 * leaves by falling off its end, which is also where a failed check goes.
 */
public final class InlineEmitter extends BodyEmitter {
  /** The method around the routine. */
  public interface Host {
    /** The slot of each parameter. The first ones also receive the yields. */
    List<Integer> parameterSlots();

    /** The slots in which an opaque callee expects its arguments. */
    List<Integer> argumentSlots();

    /** The first slot above all of those, and above the method's own. */
    int firstFreeSlot();

    /** Emits a call whose arguments are in their slots. */
    void call(Callee.Opaque callee);
  }

  private final Host host;
  private final Label end = new Label();

  private InlineEmitter(InstructionAdapter code, ClassNode owner, Host host) {
    super(code, new Locals(code, host.firstFreeSlot()), new DirectLinkage(owner));
    this.host = host;
  }

  /** Emits a routine whose expressions have their places, and whose checks precede its calls. */
  public static void emit(Routine routine, ClassNode owner, Host host, MethodVisitor method) {
    new InlineEmitter(new InstructionAdapter(method), owner, host).routine(routine);
  }

  private void routine(Routine routine) {
    for (int i = 0; i < routine.params().size(); i++) {
      Var param = routine.params().get(i);
      locals.place(param, host.parameterSlots().get(i));
      if (i < routine.body().yields().size()) {
        // Calls overwrite the slot, and the routine may still need its first value.
        locals.load(param);
        locals.define(param);
      }
    }
    statements(routine.body());
    store(routine.body().yields(), host.parameterSlots());
    code.mark(end);
  }

  @Override
  void external(Stmt statement) {
    if (statement instanceof Stmt.Check check) {
      values.jump(check.condition(), false, end);
    } else {
      Stmt.Call call = (Stmt.Call) statement;
      store(call.args(), host.argumentSlots());
      host.call((Callee.Opaque) call.callee());
    }
  }

  private void store(List<Expr> sources, List<Integer> slots) {
    for (int i = 0; i < sources.size(); i++) {
      values.push(sources.get(i));
      code.store(slots.get(i), Erasure.asm(sources.get(i).type()));
    }
  }
}
