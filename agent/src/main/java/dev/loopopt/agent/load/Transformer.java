package dev.loopopt.agent.load;

import dev.loopopt.agent.jvm.ClassFiles;
import dev.loopopt.agent.jvm.Debugger;
import dev.loopopt.agent.jvm.Stacks;
import dev.loopopt.agent.site.Preparation;
import dev.loopopt.agent.site.Services;
import dev.loopopt.agent.site.SiteTable;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Decides which classes get sites. Those that look numeric get them as they load. All others keep
 * their bytes until a {@link Promotion} finds them hot.
 */
public final class Transformer implements ClassFileTransformer {
  private static final int MAX_DOUBTFUL_CLASSES = 32;

  private final AtomicInteger doubtfulLeft = new AtomicInteger(MAX_DOUBTFUL_CLASSES);
  private final Services services;
  private final SiteTable table;
  private final ClassFiles files;
  private final Debugger debugger;
  private final ProtectionDomain ownDomain = Transformer.class.getProtectionDomain();
  private volatile @Nullable Thread promoter;

  public Transformer(Services services, SiteTable table, ClassFiles files) {
    this.services = services;
    this.table = table;
    this.files = files;
    this.debugger = new Debugger(services.internals());
  }

  @Override
  public byte @Nullable [] transform(
      Module module,
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    try {
      boolean wanted = false;
      if (redefined != null) {
        if (files.isReading()) {
          return null;
        }
        wanted = Thread.currentThread().equals(promoter) || forget(redefined);
      }
      if (loader == null
          || name == null
          || name.startsWith("jdk/internal/")
          || !isApplication(module, domain)) {
        return null;
      }
      String className = name.replace('/', '.');
      if (!services.options().selects(className)) {
        return null;
      }
      ClassScan scan = new ClassScan(bytes);
      boolean promising = scan.isPromising();
      if (promising && table.isEmpty()) {
        services.expectKernels();
      }
      wanted = wanted || promising || services.wantsAtLoad(className) || isAffordable(scan);
      return wanted && !scan.methods().isEmpty() && !yieldsToDebugger()
          ? rewrite(loader, domain, bytes, scan)
          : null;
    } catch (IOException | RuntimeException | Error e) {
      services.journal().failed(String.valueOf(name).replace('/', '.'), e);
      return null;
    }
  }

  @SuppressWarnings("ReferenceEquality") // An unchanged class keeps its array.
  private byte @Nullable [] rewrite(
      ClassLoader loader, @Nullable ProtectionDomain domain, byte[] original, ClassScan scan)
      throws IOException {
    byte[] prepared =
        Preparation.apply(original, scan.hasTailCall(), services.options(), services.journal());
    boolean changed = prepared != original;
    List<MethodShape> methods = (changed ? new ClassScan(prepared) : scan).methods();
    byte[] withSites = Instrumenter.instrument(services, table, loader, domain, prepared, methods);
    return withSites == null && changed ? prepared : withSites;
  }

  /** Closes every site if a debugger is attached, and returns whether one is. */
  public boolean yieldsToDebugger() {
    boolean attached = debugger.isAttached();
    if (attached) {
      services.journal().note("a debugger is attached, so loops run unchanged");
      table.abandonAll();
    }
    return attached;
  }

  /** Once one class has paid for loading ASM, a few doubtful ones cost little more. */
  private boolean isAffordable(ClassScan scan) {
    return doubtfulLeft.get() > 0
        && !table.isEmpty()
        && scan.mayResistPromotion()
        && doubtfulLeft.getAndDecrement() > 0;
  }

  /** The scan of a loaded class that may have sites and has none, or else null. */
  @Nullable ClassScan scanIfPlain(Class<?> type) throws IOException {
    boolean eligible =
        type.getClassLoader() != null
            && isApplication(type.getModule(), type.getProtectionDomain())
            && services.options().selects(type.getName())
            && table.of(type).isEmpty()
            && !yieldsToDebugger();
    byte[] bytes = eligible ? files.of(type) : null;
    return bytes == null ? null : new ClassScan(bytes);
  }

  /** Gives a loaded class its sites. Only the compile thread calls this. */
  void promote(Class<?> type, Instrumentation instrumentation) throws UnmodifiableClassException {
    promoter = Thread.currentThread();
    try {
      instrumentation.retransformClasses(type);
    } finally {
      promoter = null;
    }
    services.journal().trace(type.getName() + " is hot and now has sites");
  }

  /** Drops what was made from a class that someone else redefines. Returns whether it had sites. */
  private boolean forget(Class<?> redefined) {
    files.redefined(redefined);
    return table.redefined(redefined);
  }

  private boolean isApplication(Module module, @Nullable ProtectionDomain domain) {
    return !ownDomain.equals(domain) && !Stacks.isJdkModule(module.getName());
  }
}
