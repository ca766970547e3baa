package dev.loopopt.report;

import com.google.gson.Gson;
import dev.loopopt.remark.Remark;
import dev.loopopt.remark.Report;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Fills in the page. Users' text enters it only as JSON, in which Gson escapes markup, and the
 * script shows it only as text nodes.
 */
final class Page {
  private record Row(Remark remark, Sources.@Nullable Excerpt excerpt) {}

  private record Data(List<String> notes, List<Row> rows) {}

  private Page() {}

  static String of(Report report, Sources sources) throws IOException {
    List<Row> rows = new ArrayList<>();
    for (Remark remark : report.remarks()) {
      rows.add(new Row(remark, sources.excerpt(remark.place())));
    }
    // The data goes in last, so that a name that looks like a placeholder stays a name.
    return resource("page.html")
        .replace("{{style}}", resource("page.css"))
        .replace("{{script}}", resource("page.js"))
        .replace("{{data}}", new Gson().toJson(new Data(report.notes(), rows)));
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
