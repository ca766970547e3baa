package dev.loopopt.agent.site;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopopt.agent.log.Journal;
import dev.loopopt.options.Options;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CompileQueueTest {
  @Test
  void aFullQueueRefusesWithoutWaiting() {
    CompileQueue queue = new CompileQueue(Journal.open(Options.defaults()));
    assertEquals(64, IntStream.range(0, 100).filter(i -> queue.submit(() -> {})).count());
  }
}
