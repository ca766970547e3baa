package dev.loopopt.agent.jvm;

/** loopopt's own threads. */
public final class Daemons {
  /** The compiler recurses over expressions. */
  private static final long STACK_BYTES = 8 << 20;

  private Daemons() {}

  /** Starts a daemon in the root group, where {@link Thread#activeCount} does not see it. */
  public static void start(String role, Runnable work) {
    Thread thread = new Thread(rootGroup(), work, "loopopt " + role, STACK_BYTES, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);

    thread.start();
  }

  /** Sleeps on one of these threads, which have no use for interrupts. */
  public static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException ignored) {
      // Some containers interrupt every thread that they do not know.
    }
  }

  static ThreadGroup rootGroup() {
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    while (group.getParent() != null) {
      group = group.getParent();
    }
    return group;
  }
}
