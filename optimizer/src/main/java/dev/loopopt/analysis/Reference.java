package dev.loopopt.analysis;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.List;

/**
 * An array access inside a loop, with its place.
 *
 * @param base the array variable, or the array of arrays that its row comes from
 * @param subscripts the row numbers, outermost first, then the index
 * @param path the statements from the loop's body down to the access itself
 */
public record Reference(
    Stmt.Access access, Expr base, List<Polynomial> subscripts, List<Step> path, Scope scope) {
  /**
   * A statement and the body that holds it.
   *
   * @param arm which of its parent's bodies that is
   */
  public record Step(Body body, int arm, int position) {
    public Stmt statement() {
      return body.statements().get(position);
    }
  }

  /** The accesses of a loop that stands in {@code scope}, in program order. */
  public static List<Reference> in(Loop loop, Scope scope) {
    List<Reference> found = new ArrayList<>();
    collect(loop.body(), 0, List.of(), scope.inside(loop), found);
    return found;
  }

  /** The variable that an array or row comes from. */
  public static Expr baseOf(Expr array) {
    return array.is(Op.ROW) ? baseOf(array.arg(0)) : array;
  }

  /** Whether two arrays may be one, as two rows of a matrix are when their numbers are equal. */
  public static boolean mayBeSame(Expr array, Expr other) {
    return baseOf(array).equals(baseOf(other));
  }

  private static void collect(
      Body body, int arm, List<Step> above, Scope scope, List<Reference> found) {
    for (int position = 0; position < body.statements().size(); position++) {
      Stmt statement = body.statements().get(position);
      List<Step> path = new ArrayList<>(above);
      path.add(new Step(body, arm, position));
      if (statement instanceof Stmt.Access access) {
        List<Polynomial> subscripts = new ArrayList<>(List.of(Polynomial.of(access.index())));
        for (Expr array = access.array(); array.is(Op.ROW); array = array.arg(0)) {
          subscripts.add(0, Polynomial.of(array.arg(1)));
        }
        found.add(new Reference(access, baseOf(access.array()), subscripts, path, scope));
      }
      for (int inner = 0; inner < statement.bodies().size(); inner++) {
        Scope within = statement instanceof Loop loop ? scope.inside(loop) : scope;
        collect(statement.bodies().get(inner), inner, path, within, found);
      }
    }
  }

  public boolean writes() {
    return access instanceof Stmt.Store;
  }

  /** The index within the array or row. */
  public Polynomial index() {
    return subscripts.get(subscripts.size() - 1);
  }

  /** Whether both name one element whenever their variables agree. */
  public boolean isAt(Reference other) {
    return base.equals(other.base) && subscripts.equals(other.subscripts);
  }

  /** Whether the address depends on the variable. */
  public boolean uses(Var variable) {
    return access.array().uses(variable) || index().uses(variable);
  }

  /** Whether successive values of {@code variable} reach neighbouring elements. */
  public boolean isContiguousIn(Var variable) {
    Polynomial stride = index().stride(variable).orElse(Polynomial.ZERO);
    return !access.array().uses(variable) && (stride.is(1) || stride.is(-1));
  }

  /** The loops between the loop that was searched and the access, outermost first. */
  public List<Loop> loops() {
    List<Loop> loops = new ArrayList<>();
    for (Step step : path) {
      if (step.statement() instanceof Loop loop) {
        loops.add(loop);
      }
    }
    return loops;
  }

  /** The access as a remark names it. */
  public String describe() {
    String line = access.line() == 0 ? "" : " at line " + access.line();
    return (writes() ? "the store to " : "the load from ") + base + line;
  }
}
