package dev.loopopt.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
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
        optimized.nanoseconds() / 1e6, (double) stock.nanoseconds() / optimized.nanoseconds());
    boolean equal = stock.hash() == optimized.hash();
    System.out.println(equal ? "  results are equal" : "  RESULTS DIFFER");
    return equal ? 0 : 1;
  }

  private Timing time(Variant variant) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(java.toString()));
    command.addAll(variant.flags(agent));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Timing.class.getName()));
    command.addAll(List.of(size.name(), SECONDS, sample.name()));
    Process jvm =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(jvm.getInputStream().readAllBytes(), UTF_8);
    if (jvm.waitFor() != 0) {
      throw new IOException(String.join(" ", command) + " failed: " + output);
    }
    return Timing.parse(output);
  }
}
