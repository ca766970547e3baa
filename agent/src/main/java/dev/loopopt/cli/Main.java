package dev.loopopt.cli;

import dev.loopopt.io.Failures;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of {@code java -jar loopopt.jar}. */
@Command(
    name = "loopopt",
    description = "A loop optimizer for JVM bytecode. As an agent: java -javaagent:loopopt.jar ...",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Success.",
      "1:An input was unreadable or refused, or the output could not be written.",
      "2:The command line is wrong.",
      "3:compare: the program behaved differently with the agent.",
      "4:compare: the program's behaviour varies by itself."
    },
    subcommands = {
      OptimizeCommand.class,
      ExplainCommand.class,
      CompareCommand.class,
      AttachCommand.class,
      ReportCommand.class
    })
public final class Main {
  static final int DIFFERENT = 3;
  static final int UNSTEADY = 4;

  private Main() {}

  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    CommandLine line = new CommandLine(new Main());
    // The flags after the program's name are the program's, even without the "--".
    Objects.requireNonNull(line.getSubcommands().get("compare")).setStopAtPositional(true);
    return line
        // An @file in the command to compare is for that command's launcher.
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((e, args) -> misused(e))
        .setExecutionExceptionHandler(Main::failed);
  }

  /** The jar that is running, which is also the agent. */
  static Path jar() throws URISyntaxException {
    return Path.of(Main.class.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  private static int misused(ParameterException e) {
    CommandLine command = e.getCommandLine();
    if (command.getParseResult() != null && command.getParseResult().originalArgs().isEmpty()) {
      command.usage(command.getErr());
    } else {
      command.getErr().println("loopopt: " + e.getMessage());
      UnmatchedArgumentException.printSuggestions(e, command.getErr());
      command.getErr().println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    }
    return CommandLine.ExitCode.USAGE;
  }

  @SuppressWarnings("UnusedVariable") // picocli fixes the signature.
  private static int failed(Exception e, CommandLine command, ParseResult parsed) throws Exception {
    if (!(e instanceof IOException failure)) {
      throw e;
    }
    command.getErr().println("loopopt: " + Failures.describe(failure));
    return CommandLine.ExitCode.SOFTWARE;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"loopopt " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
