package dev.loopopt.agent.compile;

import dev.loopopt.agent.jvm.ClassFiles;
import dev.loopopt.agent.jvm.Internals;
import dev.loopopt.agent.jvm.LiveMembers;
import dev.loopopt.agent.log.Journal;
import dev.loopopt.agent.site.Compiled;
import dev.loopopt.agent.site.Compiler;
import dev.loopopt.agent.site.Site;
import dev.loopopt.agent.site.SiteTable;
import dev.loopopt.options.Options;
import dev.loopopt.remark.Declined;
import dev.loopopt.vector.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What outlasts a {@link Compilation}. Only the compile thread calls it. */
public final class SiteCompiler implements Compiler {
  private final Options options;
  private final Journal journal;
  private final Internals internals;
  private final ClassFiles files;
  private final SiteTable table;
  private @Nullable NativeCode nativeCode;

  public SiteCompiler(
      Options options, Journal journal, Internals internals, ClassFiles files, SiteTable table) {
    this.options = options;
    this.journal = journal;
    this.internals = internals;
    this.files = files;
    this.table = table;
  }

  @Override
  public void warmUp() {
    nativeCode();
  }

  @Override
  public Compiled compile(Site site, List<@Nullable Object> arguments) {
    journal.trace("compiling " + site.loop().place());
    try {
      LiveClasses classes = new LiveClasses(site, table, internals, files);
      HostLoop host = HostLoop.find(site, classes, options);
      LiveMembers members = new LiveMembers(internals, host.host());
      try {
        return new Compilation(options, site.loop().place(), site.outcome(), members, nativeCode())
            .run(host, classes, arguments);
      } catch (Declined why) {
        Target withheld = nativeCode().withheld();
        throw withheld == null
            ? why
            : new NativeHint(options, withheld, members).refine(why, host, classes, arguments);
      }
    } finally {
      journal.trace("finished " + site.loop().place());
    }
  }

  private NativeCode nativeCode() {
    if (nativeCode == null) {
      nativeCode = new NativeCode(options, journal);
    }
    return nativeCode;
  }
}
