package dev.loopopt.support;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class TeamTest {
  interface Member {
    void run(int member) throws InterruptedException;
  }

  private final CountDownLatch helping = new CountDownLatch(1);
  private final AtomicBoolean helped = new AtomicBoolean();

  @BeforeAll
  static void hire() {
    Team.hire(2);
  }

  @Test
  void aHelpersErrorIsThrownAtTheCaller() {
    Error error = new OutOfMemoryError();
    Member failing =
        member -> {
          if (member == 0) {
            helping.await();
          } else {
            helping.countDown();
            throw error;
          }
        };
    assertSame(error, assertThrows(Error.class, () -> run(failing)));
  }

  @Test
  void aFailingCallerWaitsForItsHelper() {
    assertThrows(
        StackOverflowError.class,
        () ->
            runBesideSlowHelper(
                () -> {
                  throw new StackOverflowError();
                }));
    assertTrue(helped.get());
  }

  @Test
  void waitingKeepsTheInterrupt() throws ReflectiveOperationException {
    runBesideSlowHelper(() -> Thread.currentThread().interrupt());
    assertTrue(Thread.interrupted());
    assertTrue(helped.get());
  }

  @Test
  void waitingKeepsThePermit() throws ReflectiveOperationException {
    runBesideSlowHelper(() -> LockSupport.unpark(Thread.currentThread()));
    LockSupport.park();
    assertFalse(Thread.interrupted(), "only the timeout ended the parking");
  }

  @Test
  void thereAreNeverMorePartsThanAskedFor() {
    for (int trips : new int[] {1, 2, 15, 16, 17, 127, 128, 901, 1 << 20, Integer.MAX_VALUE}) {
      for (int members : new int[] {2, 3, 1024}) {
        int size = Team.partSize(trips, 2 * members, members);
        assertTrue(size > 0 && (trips - 1) / size < 2 * members, trips + " " + members);
      }
    }
  }

  private void runBesideSlowHelper(Runnable caller) throws ReflectiveOperationException {
    run(
        member -> {
          if (member == 0) {
            helping.await();
            caller.run();
          } else {
            helping.countDown();
            Thread.sleep(100);
            helped.set(true);
          }
        });
  }

  private static void run(Member task) throws ReflectiveOperationException {
    MethodHandle run =
        MethodHandles.lookup()
            .findVirtual(Member.class, "run", MethodType.methodType(void.class, int.class));
    Team.run(2, MethodHandles.dropArguments(run.bindTo(task), 1, Object[].class), new Object[0]);
  }
}
