package dev.loopopt.agent.compile;

import dev.loopopt.agent.jvm.ClassFiles;
import dev.loopopt.agent.jvm.Internals;
import dev.loopopt.agent.site.Site;
import dev.loopopt.agent.site.SiteTable;
import dev.loopopt.bytecode.aot.BuildSites;
import dev.loopopt.bytecode.lift.program.ClassSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The JVM's classes as one site's compilation sees them. Reading a class makes the site depend on
 * it.
 */
record LiveClasses(Site site, SiteTable table, Internals internals, ClassFiles files)
    implements ClassSource {
  @Override
  public byte @Nullable [] bytes(Class<?> type) {
    table.depend(site, type);
    byte[] bytes = files.of(type);
    return bytes == null ? null : BuildSites.strip(bytes);
  }

  @Override
  public @Nullable Class<?> loaded(@Nullable ClassLoader loader, String name) {
    return internals.loaded(loader, name);
  }

  @Override
  public boolean isInitialized(Class<?> type) {
    return internals.isInitialized(type);
  }

  @Override
  public List<String> methodsNamedBy(Class<?> hidden) {
    return internals.methodsNamedBy(hidden);
  }
}
