package dev.loopopt.agent.jvm;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Samples the stacks of the application's threads. */
public final class Stacks {
  private static final int THREADS_PER_SAMPLE = 4;

  private Stacks() {}

  /** The stacks of a few threads that are running Java code. */
  public static List<StackTraceElement[]> ofSomeRunningThreads() {
    List<Thread> threads = running();
    List<StackTraceElement[]> stacks = new ArrayList<>();
    int first =
        threads.size() > THREADS_PER_SAMPLE
            ? ThreadLocalRandom.current().nextInt(threads.size())
            : 0;
    for (int i = 0; i < Math.min(threads.size(), THREADS_PER_SAMPLE); i++) {
      StackTraceElement[] stack = threads.get((first + i) % threads.size()).getStackTrace();
      if (stack.length > 0 && !stack[0].isNativeMethod()) {
        stacks.add(stack);
      }
    }
    return stacks;
  }

  /** The frames of every platform thread, whatever its state. */
  public static List<StackTraceElement> allFrames() {
    List<StackTraceElement> frames = new ArrayList<>();
    for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
      frames.addAll(Arrays.asList(stack));
    }
    return frames;
  }

  /** Whether the frame is neither the JDK's, nor loopopt's, nor that of a hidden class. */
  public static boolean isApplication(StackTraceElement frame) {
    String name = frame.getClassName();
    return !isJdkModule(frame.getModuleName())
        && !name.startsWith("dev.loopopt.")
        && name.indexOf('/') < 0;
  }

  public static boolean isJdkModule(@Nullable String module) {
    return module != null && (module.startsWith("java.") || module.startsWith("jdk."));
  }

  /**
   * Whether the thread may be in a loop that its stack does not show: it carries a virtual thread,
   * or the collector lets compiled loops run without safepoints.
   */
  public static boolean hidesLoops(StackTraceElement[] stack) {
    if (stack[0].getClassName().equals("jdk.internal.vm.Continuation")) {
      return true;
    }
    return ModuleLayer.boot().findModule("jdk.management").isEmpty() || !Flags.loopsPoll();
  }

  /** The root group holds only the JVM's threads and loopopt's. */
  private static List<Thread> running() {
    ThreadGroup root = Daemons.rootGroup();
    Thread[] threads = new Thread[root.activeCount() + 8];
    int count = root.enumerate(threads);
    List<Thread> running = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Thread thread = threads[i];
      if (thread.getState() == Thread.State.RUNNABLE && !root.equals(thread.getThreadGroup())) {
        running.add(thread);
      }
    }
    return running;
  }

  /** Apart, because a runtime image may lack these classes. */
  private static final class Flags {
    static boolean loopsPoll() {
      try {
        HotSpotDiagnosticMXBean vm =
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        return Boolean.parseBoolean(vm.getVMOption("UseCountedLoopSafepoints").getValue());
      } catch (IllegalArgumentException withoutC2) {
        return true;
      }
    }
  }
}
