package dev.loopopt.cli;

import java.io.PrintWriter;
import picocli.CommandLine.Help.Ansi;

/** A bar that redraws itself on a terminal, and prints nothing into a file or pipe. */
final class Progress implements AutoCloseable {
  private static final int WIDTH = 30;
  private static final String ERASE_LINE = "\r\033[K";

  private final PrintWriter err;
  private final boolean visible = Ansi.AUTO.enabled();
  private final int total;
  private int done;

  Progress(PrintWriter err, int total) {
    this.err = err;
    this.total = total;
    drawBar();
  }

  synchronized void step() {
    done++;
    drawBar();
  }

  private void drawBar() {
    int filled = WIDTH * done / Math.max(total, 1);
    draw("[" + "#".repeat(filled) + ".".repeat(WIDTH - filled) + "] " + done + "/" + total);
  }

  @Override
  public void close() {
    draw("");
  }

  private void draw(String line) {
    if (visible) {
      err.print(ERASE_LINE + line);
      err.flush();
    }
  }
}
