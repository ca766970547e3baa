package dev.loopopt.bytecode.lift.structure;

import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Stmt.Check.Reason;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import org.jspecify.annotations.Nullable;

/** Thrown where a path cannot go on. The branch that leads to that path becomes a check. */
public final class DeadEnd extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Reason reason;
  private final String detail;
  private final int line;

  DeadEnd(Reason reason, String detail, int line) {
    super(detail, null, false, false);
    this.reason = reason;
    this.detail = detail;
    this.line = line;
  }

  /** Names what a kernel cannot do, such as {@code "an allocation"}. */
  public static DeadEnd unsupported(String detail) {
    return new DeadEnd(Reason.UNSUPPORTED, detail, 0);
  }

  /** This, on {@code other} unless it has a line already. */
  DeadEnd at(int other) {
    return line != 0 ? this : new DeadEnd(reason, detail, other);
  }

  /** This, as seen from a caller of {@code method}. */
  DeadEnd inside(String method) {
    return new DeadEnd(reason, detail + " in " + method, line);
  }

  /** The check that keeps a branch on {@code branchLine} away from here. */
  Stmt.Check unless(Expr avoided, int branchLine) {
    return new Stmt.Check(avoided, reason, detail, isUnsupported() ? line : branchLine);
  }

  Declined decline() {
    return new Declined(isUnsupported() ? Cause.UNSUPPORTED : Cause.CONTROL_FLOW, detail, line);
  }

  boolean isUnsupported() {
    return reason == Reason.UNSUPPORTED;
  }

  /** The one that better explains a path that ends in either, or else the first. */
  static @Nullable DeadEnd mostTelling(@Nullable DeadEnd a, @Nullable DeadEnd b) {
    return a == null || (b != null && b.rank() > a.rank()) ? b : a;
  }

  private int rank() {
    return isUnsupported() ? 2 : reason == Reason.THROW ? 0 : 1;
  }
}
