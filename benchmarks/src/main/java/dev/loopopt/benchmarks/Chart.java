package dev.loopopt.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** An SVG chart of speed-ups on a logarithmic scale, with a bar for each variant in each row. */
final class Chart {
  private static final double LEAST = 0.5;
  private static final double MOST = 128;
  private static final int LEFT = 230;
  private static final int TOP = 50;
  private static final int PER_DOUBLING = 75;
  private static final int BAR = 9;
  private static final int ROW = 35;
  private static final List<String> COLOURS = List.of("#e69f00", "#0072b2", "#009e73");

  private final List<String> rows = new ArrayList<>();

  /** The gains are in the order of {@link Variant#OPTIMIZED}. */
  void add(String label, List<Estimate> gains) {
    int y = TOP + ROW * rows.size();
    StringBuilder row = new StringBuilder(text(LEFT - 8, y + 2 * BAR, "end", "black", label));
    for (int i = 0; i < gains.size(); i++) {
      row.append(bar(y + i * BAR, gains.get(i), COLOURS.get(i)));
    }
    rows.add(row.toString());
  }

  String svg(String caption) {
    int bottom = TOP + ROW * rows.size();
    StringBuilder svg =
        new StringBuilder(
            format(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%.0f' height='%d'"
                    + " font-family='sans-serif' font-size='12'>%n<rect width='100%%'"
                    + " height='100%%' fill='white'/>%n",
                x(MOST) + 30, bottom + 30));
    for (int i = 0; i < COLOURS.size(); i++) {
      svg.append(
          text(LEFT + 100 * i, 16, "start", COLOURS.get(i), Variant.OPTIMIZED.get(i).label()));
    }
    for (int gain = 1; gain <= MOST; gain *= 2) {
      svg.append(format("<path d='M%.1f %d V%d' stroke='#ccc'/>%n", x(gain), TOP - 6, bottom));
      svg.append(text(x(gain), TOP - 10, "middle", "black", gain + "x"));
    }
    rows.forEach(svg::append);
    return svg.append(text(8, bottom + 18, "start", "#555", caption)).append("</svg>\n").toString();
  }

  private static String bar(int y, Estimate gain, String colour) {
    return format(
        "<path d='M%.1f %d H%.1f' stroke='%s' stroke-width='%d'/><path d='M%.1f %d H%.1f'"
            + " stroke='black'/>%n",
        x(1),
        y + BAR / 2,
        x(gain.value()),
        colour,
        BAR,
        x(gain.value() - gain.error()),
        y + BAR / 2,
        x(gain.value() + gain.error()));
  }

  private static String text(double x, int y, String anchor, String colour, String content) {
    return format(
        "<text x='%.1f' y='%d' text-anchor='%s' fill='%s'>%s</text>%n",
        x, y, anchor, colour, content.replace("&", "&amp;").replace("<", "&lt;"));
  }

  private static double x(double gain) {
    return LEFT
        + PER_DOUBLING * Math.log(Math.min(MOST, Math.max(LEAST, gain)) / LEAST) / Math.log(2);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be one more dependency.
  private static String format(String template, Object... values) {
    return String.format(Locale.ROOT, template, values);
  }
}
