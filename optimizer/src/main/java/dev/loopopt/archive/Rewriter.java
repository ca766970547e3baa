package dev.loopopt.archive;

import static java.util.Objects.requireNonNull;

import dev.loopopt.Optimizer;
import dev.loopopt.io.Failures;
import dev.loopopt.options.Options;
import dev.loopopt.profile.Profile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Runs the {@link Optimizer} over a bundle's classes, on every processor. It writes nothing. */
public final class Rewriter {
  private final Options options;
  private final @Nullable Profile profile;

  /** With a profile, only the loops that it found hot are tried. */
  public Rewriter(Options options, @Nullable Path profile) throws IOException {
    this.options = options;
    this.profile = profile == null ? null : read(profile);
  }

  private static Profile read(Path profile) throws IOException {
    try {
      return Profile.read(profile);
    } catch (IOException e) {
      throw Failures.unreadable("profile", profile, e);
    }
  }

  /**
   * Optimizes the named classes.
   *
   * @param progress called after each class, from any thread
   */
  public Batch run(Bundle bundle, List<String> names, Runnable progress) throws IOException {
    try {
      return new Batch(names.parallelStream().map(name -> load(bundle, name, progress)).toList());
    } catch (UncheckedIOException e) {
      throw new IOException(Failures.describe(requireNonNull(e.getCause())), e);
    }
  }

  private Rewritten load(Bundle bundle, String name, Runnable progress) {
    try {
      return rewrite(name, bundle.read(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      progress.run();
    }
  }

  private Rewritten rewrite(String name, byte[] original) {
    StringBuilder dump = new StringBuilder();
    Optimizer.Result result =
        new Optimizer(options, profile, stage -> dump.append(stage).append('\n'))
            .optimize(original);
    List<String> warnings = new ArrayList<>();
    if (result.warning() != null) {
      warnings.add(name + " is left unchanged: " + result.warning());
    }
    for (String method : result.staleMethods()) {
      warnings.add(name + ": " + method + " has changed since the profile, so is left out");
    }
    return new Rewritten(
        name,
        files(name, original, result),
        result.rewrittenBefore(),
        result.remarks(),
        warnings,
        dump.toString());
  }

  /** A companion goes into its class's folder, which may be under a version or BOOT-INF. */
  private static Map<String, byte[]> files(String name, byte[] original, Optimizer.Result result) {
    Map<String, byte[]> files = new TreeMap<>();
    if (result.classFile() != original) {
      files.put(name, result.classFile());
    }
    String folder = name.substring(0, name.lastIndexOf('/') + 1);
    result
        .companions()
        .forEach((type, bytes) -> files.put(folder + lastSegment(type) + Bundle.CLASS, bytes));
    return files;
  }

  private static String lastSegment(String type) {
    return type.substring(Math.max(type.lastIndexOf('/'), type.lastIndexOf('\\')) + 1);
  }
}
