package dev.loopopt.cli;

import dev.loopopt.options.Option;
import dev.loopopt.options.OptionText;
import dev.loopopt.options.Options;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command that takes some of the agent's options as flags, such as {@code --fp=relaxed}. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class Subcommand implements Callable<Integer> {
  private final List<Option> flags;
  private CommandSpec spec;

  Subcommand(List<Option> flags) {
    this.flags = flags;
  }

  @Spec
  void declareFlags(CommandSpec command) {
    spec = command;
    for (Option option : flags) {
      command.addOption(
          OptionSpec.builder("--" + option.key())
              .type(String.class)
              .paramLabel(isFile(option) ? "FILE" : "VALUE")
              .description(option.help())
              .build());
    }
  }

  /** The flags, checked. Files are absolute, since another process may be the one to open them. */
  OptionText optionText() {
    try {
      OptionText text = new OptionText();
      for (Option option : flags) {
        String value = spec.findOption(option.key()).getValue();
        text.with(
            option, value != null && isFile(option) ? Path.of(value).toAbsolutePath() : value);
      }
      text.parse();
      return text;
    } catch (IllegalArgumentException bad) {
      throw misuse(String.valueOf(bad.getMessage()));
    }
  }

  /** Finds the mistakes in a report's flags before the work that the report is about. */
  void checkReport(@Nullable Path file, List<Path> sources) {
    if (file != null && !Options.isReportName(file.toString())) {
      throw misuse("bad name '" + file + "' for a report; allowed: " + Option.REPORT.allowed());
    }
    for (Path source : sources) {
      if (!Files.exists(source)) {
        throw misuse("--sources " + source + ": no such file or folder");
      }
    }
  }

  ParameterException misuse(String message) {
    return new ParameterException(spec.commandLine(), message);
  }

  PrintWriter out() {
    return spec.commandLine().getOut();
  }

  PrintWriter err() {
    return spec.commandLine().getErr();
  }

  void warn(String message) {
    err().println("loopopt: warning: " + message);
  }

  private static boolean isFile(Option option) {
    return option == Option.REPORT || option == Option.PROFILE;
  }
}
