package programs.cli;

import java.io.IOException;

/** Behaves as its argument says. */
public final class Moody {
  private Moody() {}

  public static void main(String[] args) throws IOException {
    boolean underAgent = ClassLoader.getSystemResource("dev/loopopt/agent/Agent.class") != null;
    switch (args[0]) {
      case "varies" -> System.out.println(ProcessHandle.current().pid());
      case "notices" -> System.out.println("agent: " + underAgent);
      case "fails" -> System.exit(underAgent ? 7 : 0);
      case "waits" -> {
        System.out.println("ready");
        System.in.transferTo(System.out);
        Columns.main(args);
      }
      default -> throw new IllegalArgumentException(args[0]);
    }
  }
}
