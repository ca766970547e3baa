package dev.loopopt.maven;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.archive.Batch;
import dev.loopopt.archive.Bundle;
import dev.loopopt.archive.Rewritten;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test is a second build, after one that rewrote a class and gave it a companion. */
class LedgerTest {
  private static final String CLASS = "Grid.class";
  private static final String COMPANION = "Grid$loopopt.class";

  @TempDir Path work;
  @TempDir Path classes;

  @BeforeEach
  void buildOnce() throws IOException {
    Files.writeString(classes.resolve(CLASS), "compiled");
    Map<String, byte[]> files =
        Map.of(CLASS, "rewritten".getBytes(UTF_8), COMPANION, "kernels".getBytes(UTF_8));
    Batch batch = new Batch(List.of(new Rewritten(CLASS, files, false, List.of(), List.of(), "")));
    reconciled("settings").record(batch);
    try (Bundle bundle = Bundle.open(classes)) {
      bundle.write(batch.changes(), classes);
    }
  }

  @Test
  void anUnchangedClassIsUpToDate() throws IOException {
    Ledger ledger = reconciled("settings");
    assertFalse(ledger.isNew(CLASS) || ledger.isNew(COMPANION));
    assertEquals("rewritten", Files.readString(classes.resolve(CLASS)));
  }

  @Test
  void aRecompiledClassLosesItsCompanion() throws IOException {
    Files.writeString(classes.resolve(CLASS), "edited");
    assertStartsAgainFrom("edited", reconciled("settings"));
  }

  @Test
  void otherSettingsRestoreTheCompilersOutput() throws IOException {
    assertStartsAgainFrom("compiled", reconciled("other settings"));
  }

  @Test
  void aLostCompanionRestoresTheCompilersOutput() throws IOException {
    Files.delete(classes.resolve(COMPANION));
    assertStartsAgainFrom("compiled", reconciled("settings"));
  }

  private Ledger reconciled(String settings) throws IOException {
    Ledger ledger = new Ledger(work, classes);
    ledger.reconcile(settings);
    return ledger;
  }

  private void assertStartsAgainFrom(String content, Ledger ledger) throws IOException {
    assertTrue(ledger.isNew(CLASS));
    assertEquals(content, Files.readString(classes.resolve(CLASS)));
    assertFalse(Files.exists(classes.resolve(COMPANION)));
  }
}
