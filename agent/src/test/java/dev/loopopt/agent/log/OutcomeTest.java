package dev.loopopt.agent.log;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.options.Options;
import dev.loopopt.profile.Behaviour;
import dev.loopopt.profile.Profile;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutcomeTest {
  @Test
  void aProfiledReceiverIsExpectedUntilItHasAKernel() {
    List<String> receivers = List.of("java.lang.String", "java.util.BitSet");
    Profile.HotLoop earlier =
        new Profile.HotLoop("A", "f()V", 1, 0, 9, true, Behaviour.UNKNOWN, receivers);
    Outcome outcome = new Outcome(Journal.open(Options.defaults()), earlier, false);
    outcome.saw(List.of("first", 1));
    assertFalse(outcome.expects(new Object[] {"second", null}));
    assertFalse(outcome.expects(new Object[] {new Object(), 1}));
    assertTrue(outcome.expects(new Object[] {new BitSet(), 1}));
    outcome.saw(List.of(new BitSet(), 1));
    assertFalse(outcome.expects(new Object[] {new BitSet(), 1}));
  }
}
