package dev.loopopt.cli;

import com.sun.tools.attach.VirtualMachine;
import dev.loopopt.options.Option;
import java.io.IOException;
import java.net.URISyntaxException;
import java.util.List;
import net.bytebuddy.agent.ByteBuddyAgent;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(name = "attach", description = "Starts the agent in a running JVM.")
final class AttachCommand extends Subcommand {
  @Parameters(paramLabel = "PID", description = "The JVM's process id, as jps prints it.")
  long pid;

  AttachCommand() {
    super(List.of(Option.values()));
  }

  @Override
  public Integer call() throws IOException, URISyntaxException {
    String options = optionText().toString();
    if (ModuleLayer.boot().findModule("jdk.attach").isEmpty()) {
      throw new IOException("attach needs a JDK: this Java runtime lacks the module jdk.attach");
    }
    requireJvm();
    try {
      ByteBuddyAgent.attach(Main.jar().toFile(), Long.toString(pid), options);
    } catch (IllegalStateException e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new IOException("cannot attach to " + pid + ": " + cause.getMessage(), e);
    }
    out().println("attached to " + pid);
    return ExitCode.OK;
  }

  /** Attaching sends SIGQUIT, which ends most programs other than a JVM. */
  private void requireJvm() throws IOException {
    ProcessHandle process =
        ProcessHandle.of(pid).orElseThrow(() -> new IOException("there is no process " + pid));
    String command = process.info().command().orElse("unknown command");
    if (!Run.isJava(command)
        && VirtualMachine.list().stream().noneMatch(jvm -> jvm.id().equals(Long.toString(pid)))) {
      throw new IOException("process " + pid + " (" + command + ") is not a JVM of this user");
    }
  }
}
