package dev.loopopt.differential.driver;

import java.time.Duration;

/** Halts the JVM when a program hangs. A busy or suspended machine does not set it off. */
final class Watchdog extends Thread {
  private static final Duration MOST_WORK = Duration.ofSeconds(60);
  private static final int TICK_MILLIS = 1000;
  private static final int MOST_TICKS = 600;

  private volatile String program = "";

  Watchdog() {
    setDaemon(true);
  }

  void watch(String next) {
    program = next;
  }

  @Override
  public void run() {
    String watched = "";
    Duration start = Duration.ZERO;
    int ticks = 0;
    while (ticks++ < MOST_TICKS && work().minus(start).compareTo(MOST_WORK) < 0) {
      try {
        sleep(TICK_MILLIS);
      } catch (InterruptedException e) {
        return;
      }
      if (!watched.equals(program)) {
        watched = program;
        start = work();
        ticks = 0;
      }
    }
    System.err.println(watched + " hangs");
    Runtime.getRuntime().halt(1);
  }

  private static Duration work() {
    return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
  }
}
