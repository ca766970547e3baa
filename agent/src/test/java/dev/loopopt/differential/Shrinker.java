package dev.loopopt.differential;

import dev.loopopt.differential.generator.Code;
import dev.loopopt.differential.generator.Program;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Cuts a failing program down. Forking is slow, so each round tries all its candidates at once. */
final class Shrinker {
  /** Picks the programs that still fail. */
  interface Oracle {
    List<Program> failing(List<Program> candidates) throws IOException;
  }

  private record Edit(Code node, Code replacement) {}

  private static final Comparator<Program> BY_LENGTH =
      Comparator.comparingInt(program -> program.body().text().length());

  private Shrinker() {}

  static Program shrink(Program program, Oracle oracle) throws IOException {
    Map<Program, Edit> edits = new IdentityHashMap<>();
    List<Program> candidates = new ArrayList<>();
    for (Code node : program.body().nodes()) {
      for (Code replacement : node.simplifications()) {
        Program candidate =
            program.with(program.body().with(new IdentityHashMap<>(Map.of(node, replacement))));
        if (BY_LENGTH.compare(candidate, program) < 0) {
          edits.put(candidate, new Edit(node, replacement));
          candidates.add(candidate);
        }
      }
    }
    List<Program> failing = new ArrayList<>(oracle.failing(candidates));
    if (failing.isEmpty()) {
      return program;
    }

    // Edits that keep the fault one by one mostly keep it together.
    failing.sort(BY_LENGTH);
    Map<Code, Code> together = new IdentityHashMap<>();
    List<Program> combined = new ArrayList<>();
    for (Program single : failing) {
      together.putIfAbsent(edits.get(single).node(), edits.get(single).replacement());
      Program next = program.with(program.body().with(together));
      if (BY_LENGTH.compare(
              next, combined.isEmpty() ? failing.get(0) : combined.get(combined.size() - 1))
          < 0) {
        combined.add(next);
      }
    }
    return shrink(oracle.failing(combined).stream().min(BY_LENGTH).orElse(failing.get(0)), oracle);
  }
}
