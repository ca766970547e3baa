package dev.loopopt.agent.site;

import dev.loopopt.agent.log.Journal;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The work of the one compile thread. It waits on a monitor, because parking would consume a permit
 * that belongs to the application's thread.
 */
public final class CompileQueue implements Runnable {
  private static final int CAPACITY = 64;

  /** The compiler may need a lock that the waiting thread holds, such as a class loader's. */
  private static final long PATIENCE_NANOS = 30_000_000_000L;

  private final Journal journal;
  private final Queue<Runnable> tasks = new ArrayDeque<>();
  private long submitted;
  private long finished;
  private @Nullable Thread worker;

  public CompileQueue(Journal journal) {
    this.journal = journal;
  }

  /** Adds a task unless the queue is full. */
  public synchronized boolean submit(Runnable task) {
    if (tasks.size() >= CAPACITY) {
      return false;
    }
    tasks.add(task);
    submitted++;
    notifyAll();
    return true;
  }

  /** Waits for the tasks submitted so far, and leaves the thread's interrupt status as it was. */
  synchronized void drain() {
    long wanted = submitted;
    long deadline = System.nanoTime() + PATIENCE_NANOS;
    boolean interrupted = false;
    while (finished < wanted
        && !Thread.currentThread().equals(worker)
        && deadline - System.nanoTime() > 0) {
      try {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void run() {
    while (true) {
      Runnable task = take();
      try {
        task.run();
      } catch (RuntimeException | Error e) {
        journal.fault("a background task", e);
      }
      // An interpreted frame would otherwise keep the last task's class loader alive.
      task = null;
      finish();
    }
  }

  private synchronized Runnable take() {
    worker = Thread.currentThread();
    while (tasks.isEmpty()) {
      try {
        wait();
      } catch (InterruptedException ignored) {
        // Some containers interrupt every thread that they do not know.
      }
    }
    return tasks.remove();
  }

  private synchronized void finish() {
    finished++;
    notifyAll();
  }
}
