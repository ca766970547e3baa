package dev.loopopt.benchmarks;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import samples.Job;
import samples.Sample;
import samples.Size;
import samples.Timing;

/** One sample at one size. {@link Ratios} sets the parameters and the JVM's flags. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class SampleBenchmark {
  @Param public Sample sample;
  @Param public Size size;

  /** The hash of the result in a JVM without the agent. */
  @Param("0")
  public long expected;

  private Job job;

  @Setup
  public void prepare() {
    job = sample.prepare(size);
  }

  @Benchmark
  public Object run() {
    return job.run();
  }

  @TearDown
  public void checkResult() {
    if (Timing.of(job, 0).hash() != expected) {
      throw new IllegalStateException("the result of " + sample.label() + " differs");
    }
  }
}
