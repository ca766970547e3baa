package dev.loopopt.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.Gson;
import com.google.gson.reflect.TypeToken;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.remark.Remark;
import dev.loopopt.remark.Report;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class PageTest {
  private static final String HOSTILE = "</script><img src=x onerror=alert(1)><!--<b>{{data}}&lt;";
  private static final String SOURCE =
      """
      class Grid {
        void relax() {
          for (int i = 1; i < n; i++) {
            a[i] = a[i - 1] < 0 ? 0 : 1; // <b>
          }
          after();
        }
      }
      """;

  @TempDir Path folder;

  @Test
  void namesAndSourcesEnterThePageOnlyEscaped() throws IOException {
    String page = page();
    assertFalse(page.contains("<img") || page.contains("<b>"));
    assertTrue(page.contains("a[i - 1]") && page.contains("{{data}}"));
    assertFalse(page.contains("after();"), "the excerpt ends with the loop");
  }

  @Test
  void aClassNameCannotLeadOutOfTheSources() throws IOException {
    Files.writeString(folder.resolve("Secret.java"), SOURCE);
    String outside = folder.toRealPath().resolve("Secret").toString();
    try (Sources sources = Sources.open(List.of(Files.createDirectory(folder.resolve("src"))))) {
      assertEquals(null, sources.excerpt(new Remark.Place(outside, "relax", 3)));
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "chromium", matches = ".+")
  void aBrowserSortsFiltersAndShowsNamesAsText() throws Exception {
    Map<String, List<String>> seen = visit(page());
    String step = "Grid.step:9";
    String relax = "Grid.relax:3";
    String blur = "Image.blur:20";
    String hostile = HOSTILE + "." + HOSTILE;
    assertEquals(List.of(step, relax, blur, hostile), seen.get("start"));
    assertEquals(seen.get("start"), seen.get("chart"));
    assertEquals(List.of(blur, step, relax, hostile), seen.get("byRuns"));
    assertEquals(List.of(blur, step, relax, hostile), seen.get("byNameDescending"));
    assertEquals(List.of(step), seen.get("searched"));
    assertEquals(List.of(relax), seen.get("blocked"));
    assertEquals(List.of("a[i] = a[i - 1] < 0 ? 0 : 1; // <b>"), seen.get("blockingLine"));
    assertEquals(List.of(HOSTILE), seen.get("notes"));
    assertEquals(List.of(HOSTILE, Cause.UNSUPPORTED.advice()), seen.get("hostile"));
    assertEquals(List.of(), seen.get("injected"));
  }

  private String page() throws IOException {
    Files.writeString(Files.createDirectory(folder.resolve("app")).resolve("Grid.java"), SOURCE);
    List<Remark> remarks =
        List.of(
            applied(new Remark.Place("app.Image", "blur", 20)).measured(1000, 0, 90),
            Remark.missed(
                    new Remark.Place("app.Grid", "relax", 3),
                    new Declined(Cause.DEPENDENCE, "the store to a", 4))
                .measured(0, 0, 400),
            Remark.missed(
                    new Remark.Place(HOSTILE, HOSTILE, 0),
                    new Declined(Cause.UNSUPPORTED, HOSTILE, 0))
                .measured(0, 0, 5),
            applied(new Remark.Place("app.Grid", "step", 9)).measured(20, 1, 1500));
    Path file = folder.resolve("page.html");
    Reports.write(Report.of(List.of(HOSTILE), remarks), file, List.of(folder));
    return Files.readString(file);
  }

  private static Remark applied(Remark.Place place) {
    return Remark.applied(
        place, Remark.KERNEL, List.of("interchange"), Remark.BYTECODE, List.of("a is not null"));
  }

  /** Runs visitor.js in the page. */
  private Map<String, List<String>> visit(String page) throws Exception {
    Path file = folder.resolve("visited.html");
    try (InputStream visitor = PageTest.class.getResourceAsStream("visitor.js")) {
      Files.writeString(
          file, page + "<script>" + new String(visitor.readAllBytes(), UTF_8) + "</script>");
    }
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("chromium"),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + Files.createTempDirectory(Path.of("target"), "chromium"),
                "--dump-dom",
                file.toUri().toString()));
    if (System.getProperty("user.name").equals("root")) {
      command.add(1, "--no-sandbox");
    }
    Path log = folder.resolve("chromium.log");
    Path output = folder.resolve("dom.html");
    Process browser =
        new ProcessBuilder(command)
            .redirectError(log.toFile())
            .redirectOutput(output.toFile())
            .start();
    try {
      assertTrue(browser.waitFor(3, TimeUnit.MINUTES), "the browser did not exit");
    } finally {
      browser.destroyForcibly();
    }
    assertEquals(0, browser.exitValue(), Files.readString(log));
    String dom = Files.readString(output);
    assertFalse(dom.contains("<body"), "the visitor's script failed");
    String json = URLDecoder.decode(dom.replaceAll("<[^>]*>", "").strip(), UTF_8);
    return new Gson().fromJson(json, new TypeToken<Map<String, List<String>>>() {});
  }
}
