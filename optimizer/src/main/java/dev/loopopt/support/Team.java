package dev.loopopt.support;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The daemon threads that help kernels with their loops.
 *
 * <p>The calling thread can always do all the work alone, and waits only for helpers that have
 * begun. It waits by entering their monitors, which neither reacts to an interrupt nor uses up a
 * permit of {@code LockSupport}, and needs no stack or memory.
 */
public final class Team {
  /** Parts are multiples of this many iterations where they can be, so as to fill vectors. */
  public static final int GRANULE = 32;

  /** Free of locks, so that an offer never parks the application's thread. */
  private static final BlockingQueue<Runnable> INVITATIONS = new LinkedTransferQueue<>();

  private static final ThreadPoolExecutor POOL =
      new ThreadPoolExecutor(0, Integer.MAX_VALUE, 0, TimeUnit.DAYS, INVITATIONS, Team::daemon);

  private static volatile int helpers;

  /** Asks one helper to join. It holds the monitor while it works. */
  private static final class Invitation implements Runnable {
    private final int member;
    private @Nullable MethodHandle task;
    private Object @Nullable [] arguments;
    private @Nullable Throwable failure;

    Invitation(int member, MethodHandle task, Object[] arguments) {
      this.member = member;
      this.task = task;
      this.arguments = arguments;
    }

    @Override
    public synchronized void run() {
      try {
        if (task != null) {
          task.invokeExact(member, arguments);
        }
      } catch (Throwable thrown) {
        failure = thrown;
      }
    }
  }

  private Team() {}

  /**
   * Starts the helpers of a team of this size. The compile thread calls this, so that they inherit
   * nothing from the application, and no class is initialized on a stack that may be nearly full.
   */
  public static synchronized void hire(int members) {
    if (members - 1 > helpers) {
      POOL.setCorePoolSize(members - 1);
      try {
        POOL.prestartAllCoreThreads();
      } catch (OutOfMemoryError noMoreThreads) {
        // Those that did start make up the team.
      }
      helpers = POOL.getPoolSize();
    }
  }

  /**
   * Calls the task with 0 on this thread, and with some of 1 to {@code members - 1} on helpers.
   * However it ends, no helper is still running it.
   *
   * @param task takes the member's number and the arguments
   */
  public static void run(int members, MethodHandle task, Object[] arguments) {
    // Helpers that have not kept up with earlier invitations are busy with other threads' loops.
    int count = INVITATIONS.size() > helpers ? 0 : Math.min(members - 1, helpers);
    Invitation[] sent = new Invitation[count];
    Throwable failure = null;
    try {
      for (int i = 0; i < count; i++) {
        sent[i] = new Invitation(i + 1, task, arguments);
        INVITATIONS.add(sent[i]);
      }
      task.invokeExact(0, arguments);
    } catch (Throwable thrown) {
      failure = thrown;
    }
    // No call here: after a stack overflow it could fail too, and leave a helper writing.
    for (int i = 0; i < count && sent[i] != null; i++) {
      Invitation invitation = sent[i];
      synchronized (invitation) {
        invitation.task = null;
        invitation.arguments = null;
        failure = failure == null ? invitation.failure : failure;
      }
    }
    if (failure instanceof Error error) {
      throw error;
    } else if (failure != null) {
      throw new UndeclaredThrowableException(failure);
    }
  }

  /** A counter from which the members of one run draw the numbers of their parts. */
  public static Object tickets() {
    return new AtomicInteger();
  }

  public static int draw(Object tickets) {
    return ((AtomicInteger) tickets).getAndIncrement();
  }

  /** The iterations in each of at most {@code parts} parts of a loop that is not empty. */
  public static int partSize(int trips, int parts, int members) {
    int granule = Math.min(GRANULE, Integer.highestOneBit(Math.max(1, trips / (2 * members))));
    return ((trips - 1) / parts / granule + 1) * granule;
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(null, work, "loopopt helper", 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
    return thread;
  }
}
