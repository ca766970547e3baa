package dev.loopopt.agent.log;

import dev.loopopt.io.Failures;
import dev.loopopt.options.Options;
import dev.loopopt.profile.Behaviour;
import dev.loopopt.profile.Profile;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.remark.Remark;
import dev.loopopt.remark.Report;
import dev.loopopt.report.Reports;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Collects remarks, prints those that were asked for, and writes the report and profile at exit.
 */
public final class Journal implements Consumer<Remark> {
  private static final int MAX_RECORDS = 100_000;

  private final Options options;
  private final List<Outcome> outcomes = new ArrayList<>();
  private final List<Remark> others = new ArrayList<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final long start = System.nanoTime();
  private @Nullable ProfileFile profile;

  private Journal(Options options) {
    this.options = options;
  }

  /** Reads the profile, if any, and arranges for the files to be written. */
  public static Journal open(Options options) {
    Journal journal = new Journal(options);
    Path profile = options.profile();
    if (profile != null) {
      try {
        journal.profile = new ProfileFile(profile);
      } catch (IOException e) {
        print(
            "cannot read the profile "
                + profile
                + ", and will not overwrite it: "
                + Failures.describe(e));
      }
    }
    if (journal.keepsRecords()) {
      Runtime.getRuntime().addShutdownHook(new Thread(journal::write, "loopopt report"));
    }
    return journal;
  }

  /** Whether the profile knows kernels in this class. */
  public boolean wasHot(String className) {
    return profile != null && profile.hasKernelsIn(className);
  }

  /** A new record for a loop. It enters the report with its first remark. */
  public Outcome outcome(Remark.Place place, String method, long fingerprint, int ordinal) {
    Profile.HotLoop key =
        new Profile.HotLoop(
            place.className(),
            method,
            fingerprint,
            ordinal,
            0,
            false,
            Behaviour.UNKNOWN,
            List.of());
    if (profile != null && profile.dropIfStale(key)) {
      note("the profile's entry for " + place + " is ignored: the method has changed");
    }
    return new Outcome(this, profile == null ? key : profile.find(key), options.report() != null);
  }

  /** Records a remark that no later one replaces. */
  @Override
  public void accept(Remark remark) {
    announce(remark);
    keep(others, remark);
  }

  void decided(Outcome outcome, Remark remark, boolean first) {
    announce(remark);
    if (first) {
      keep(outcomes, outcome);
    }
  }

  /** Records something about the whole run, once. */
  public void note(String text) {
    boolean fresh;
    synchronized (this) {
      fresh = notes.size() < MAX_RECORDS && notes.add(text);
    }
    if (fresh && options.verbose() >= 1) {
      print(text);
    }
  }

  /** Records that a class keeps its own bytes because rewriting it failed. */
  public void failed(String className, Throwable e) {
    fault(className, e);
    // ASM rejects a class-file version that it does not know with this exception.
    boolean tooNew = String.valueOf(e.getMessage()).startsWith("Unsupported class file");
    Declined why = new Declined(tooNew ? Cause.LIMIT : Cause.INTERNAL_ERROR, e.toString(), 0);
    accept(Remark.missed(new Remark.Place(className, "*", 0), why));
  }

  /** Shows the stack trace of a failure inside loopopt, at the highest verbosity. */
  public void fault(String where, Throwable e) {
    if (options.verbose() >= 3) {
      print("failure in " + where);
      e.printStackTrace(StandardError.STREAM);
    }
  }

  public void trace(String event) {
    if (options.verbose() >= 3) {
      print((System.nanoTime() - start) / 1_000_000 + " ms: " + event);
    }
  }

  /** Writes to standard error. */
  public static void print(String text) {
    StandardError.STREAM.println("loopopt: " + text);
  }

  private void announce(Remark remark) {
    if (options.verbose() >= (remark.kind() == Remark.Kind.APPLIED ? 1 : 2)) {
      print(remark.summary());
    }
  }

  private boolean keepsRecords() {
    return options.report() != null || profile != null;
  }

  private synchronized <T> void keep(List<T> records, T record) {
    if (keepsRecords() && records.size() < MAX_RECORDS) {
      records.add(record);
    }
  }

  private synchronized void write() {
    Path report = options.report();
    try {
      if (report != null) {
        Reports.write(Report.of(List.copyOf(notes), remarks()), report, List.of());
      }
    } catch (IOException e) {
      print("cannot write the report " + report + ": " + Failures.describe(e));
    }
    try {
      if (profile != null) {
        profile.write(outcomes);
      }
    } catch (IOException e) {
      print("cannot write the profile " + options.profile() + ": " + Failures.describe(e));
    }
  }

  private List<Remark> remarks() {
    List<Remark> remarks = new ArrayList<>(others);
    for (Outcome outcome : outcomes) {
      Remark remark = outcome.measured();
      if (remark != null) {
        remarks.add(remark);
      }
    }
    return remarks;
  }

  /** Not {@code System.err}, which the application may lock, replace or capture. */
  private static final class StandardError {
    static final PrintStream STREAM =
        new PrintStream(new FileOutputStream(FileDescriptor.err), true, Charset.defaultCharset());
  }
}
