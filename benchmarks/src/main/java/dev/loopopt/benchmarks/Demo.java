package dev.loopopt.benchmarks;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import samples.Sample;
import samples.Size;
import samples.Timing;

/** Runs one sample without the agent and with it. */
@Command(name = "demo", description = "Times a sample without the agent and with it.")
public final class Demo extends Comparison {
  private static final String SECONDS = "3";

  @Parameters(index = "0", arity = "0..1", description = "${COMPLETION-CANDIDATES}")
  Sample sample = Sample.CHAINED_PRODUCT;

  @Parameters(index = "1", arity = "0..1", description = "${COMPLETION-CANDIDATES}")
  Size size = Size.MEDIUM;

  public static void main(String[] args) {
    new Demo().launch(args);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    System.out.println(sample.label());
    Timing stock = time(Variant.STOCK);
    System.out.printf("  stock HotSpot %12.3f ms%n", stock.nanoseconds() / 1e6);
    Timing optimized = time(Variant.NATIVE);
    System.out.printf(
        "  with loopopt  %12.3f ms  (%.1fx)%n",
        optimized.nanoseconds() / 1e6, optimized.gainOver(stock));
    boolean equal = stock.hash() == optimized.hash();
    System.out.println(equal ? "  results are equal" : "  RESULTS DIFFER");
    return equal ? 0 : 1;
  }

  private Timing time(Variant variant) throws IOException, InterruptedException {
    return fork(variant.flags(agent), Timing.class, size.name(), SECONDS, sample.name());
  }
}
