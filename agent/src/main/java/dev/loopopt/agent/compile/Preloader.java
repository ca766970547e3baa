package dev.loopopt.agent.compile;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Loads and verifies the compiler's classes ahead of the compile thread, which would spend a
 * quarter of its first compilation on that. It initializes none, so it cannot deadlock with it.
 */
final class Preloader {
  /** In the order of their first use. */
  private static final List<String> OPTIMIZER =
      List.of("ir", "bytecode/lift", "bytecode/lift/structure", "analysis", "plan", "transform");

  private static final List<String> MACHINE_CODE =
      List.of("vector", "x86/machine", "x86/selection", "x86/allocation", "x86/encoding");

  private Preloader() {}

  static void load(boolean withMachineCode) {
    List<String> files = files();
    load(OPTIMIZER, files);
    if (withMachineCode) {
      load(MACHINE_CODE, files);
    }
  }

  private static void load(List<String> packages, List<String> files) {
    for (String name : packages) {
      String folder = "dev/loopopt/" + name + "/";
      for (String file : files) {
        if (file.startsWith(folder) && file.indexOf('/', folder.length()) < 0) {
          link(file.substring(0, file.lastIndexOf('.')).replace('/', '.'));
        }
      }
    }
  }

  private static List<String> files() {
    List<String> names = new ArrayList<>();
    try (ZipFile jar =
        new ZipFile(
            new File(
                Preloader.class.getProtectionDomain().getCodeSource().getLocation().toURI()))) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().endsWith(".class") && !entry.getName().endsWith("-info.class")) {
          names.add(entry.getName());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
    return names;
  }

  /** HotSpot links a class before it lists the members. */
  @SuppressWarnings("ReturnValueIgnored")
  private static void link(String name) {
    try {
      Class.forName(name, false, Preloader.class.getClassLoader()).getDeclaredConstructors();
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }
}
