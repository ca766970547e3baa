package dev.loopopt.agent.load;

import dev.loopopt.agent.jvm.Daemons;
import dev.loopopt.agent.jvm.Stacks;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.HashSet;
import java.util.Set;

/**
 * Gives sites to a loaded class in which a method has become hot.
 *
 * <p>HotSpot interprets a retransformed class's running frames until they return. So this waits for
 * a moment at which no thread is in a method of the class that might loop for long.
 */
public final class Promotion implements Runnable {
  private static final int ATTEMPTS = 10;

  private final StackTraceElement hot;
  private final Transformer transformer;
  private final Instrumentation instrumentation;

  public Promotion(
      StackTraceElement hot, Transformer transformer, Instrumentation instrumentation) {
    this.hot = hot;
    this.transformer = transformer;
    this.instrumentation = instrumentation;
  }

  @Override
  public void run() {
    // A frame names its class but not the loader.
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (type.getClassLoader() != null && type.getName().equals(hot.getClassName())) {
        try {
          ClassScan scan = transformer.scanIfPlain(type);
          if (scan != null && hotMethodWorks(scan) && awaitSafeMoment(scan)) {
            transformer.promote(type, instrumentation);
          }
        } catch (IOException | UnmodifiableClassException e) {
          throw new IllegalStateException("cannot retransform " + type.getName(), e);
        }
      }
    }
  }

  private boolean hotMethodWorks(ClassScan scan) {
    for (MethodShape method : scan.methods()) {
      if (method.works() && method.name().equals(hot.getMethodName())) {
        return true;
      }
    }
    return false;
  }

  private boolean awaitSafeMoment(ClassScan scan) {
    Set<String> lasting = new HashSet<>();
    for (MethodShape method : scan.methods()) {
      if (!method.brief()) {
        lasting.add(method.name());
      }
    }
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      if (lasting.isEmpty() || !isRunning(lasting)) {
        return true;
      }
      Daemons.sleep(2);
    }
    return false;
  }

  private boolean isRunning(Set<String> methods) {
    for (StackTraceElement frame : Stacks.allFrames()) {
      if (frame.getClassName().equals(hot.getClassName())
          && methods.contains(frame.getMethodName())) {
        return true;
      }
    }
    return false;
  }
}
