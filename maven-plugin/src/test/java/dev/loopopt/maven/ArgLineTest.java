package dev.loopopt.maven;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.codehaus.plexus.util.cli.CommandLineUtils;
import org.junit.jupiter.api.Test;

class ArgLineTest {
  private static final String AGENT = "-javaagent:/home/o'neil/my jars/loopopt.jar";

  @Test
  void otherFlagsSurviveAndARepeatedGoalLeavesOneAgent() throws Exception {
    String once = ArgLine.with("-Xmx1g -Dname=\"a b\"", AGENT, List.of(AGENT + "=verbose=1"));
    String twice = ArgLine.with(once, AGENT, List.of(AGENT + "=verbose=2"));
    assertEquals(
        List.of("-Xmx1g", "-Dname=a b", AGENT + "=verbose=2"),
        List.of(CommandLineUtils.translateCommandline(twice)));
  }

  @Test
  void anUnbalancedQuoteIsRefused() {
    assertThrows(IllegalArgumentException.class, () -> ArgLine.with("-Da=\"b", AGENT, List.of()));
  }
}
