package dev.loopopt.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.Location;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.LaunchingConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.VMDisconnectEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequestManager;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import programs.Product;
import programs.Stepped;

/** Kernels have no breakpoints, so they give way to a debugger. */
class DebuggerIT {
  @Test
  @Timeout(300)
  void aBreakpointInALoopStopsEveryIteration() throws Exception {
    assumeTrue(Launch.feature() >= 21, "the launcher passes an option that older JDKs lack");
    LaunchingConnector connector = Bootstrap.virtualMachineManager().defaultConnector();
    Map<String, Connector.Argument> arguments = connector.defaultArguments();
    arguments.get("home").setValue(Launch.JDK.toString());
    arguments.get("main").setValue(Stepped.class.getName());
    arguments
        .get("options")
        .setValue(
            "-cp \"%s\" \"-javaagent:%s=compile=always\""
                .formatted(Launch.classPath(), Launch.JAR));
    VirtualMachine vm = connector.launch(arguments);
    try {
      assertEquals(Stepped.ITERATIONS, countStops(vm));
    } finally {
      vm.process().destroyForcibly();
    }
  }

  @Test
  void aDebugPortWithoutADebuggerChangesNothing(@TempDir Path folder) throws Exception {
    String port = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0";
    Launch.of(folder, port, Launch.agent("compile=always"), Product.class.getName())
        .ran("multiply");
  }

  private static int countStops(VirtualMachine vm) throws Exception {
    EventRequestManager requests = vm.eventRequestManager();
    ClassPrepareRequest loading = requests.createClassPrepareRequest();
    loading.addClassFilter(Stepped.class.getName());
    loading.enable();
    int stops = 0;
    while (true) {
      EventSet events = vm.eventQueue().remove();
      for (Event event : events) {
        if (event instanceof ClassPrepareEvent loaded) {
          // The lines are the array's, the loop header's, and then the body's.
          Location body =
              loaded.referenceType().methodsByName("main").get(0).allLineLocations().stream()
                  .filter(place -> place.lineNumber() == firstLine(place) + 2)
                  .findFirst()
                  .orElseThrow();
          requests.createBreakpointRequest(body).enable();
        } else if (event instanceof BreakpointEvent) {
          stops++;
        } else if (event instanceof VMDisconnectEvent) {
          return stops;
        }
      }
      events.resume();
    }
  }

  private static int firstLine(Location place) {
    return place.method().location().lineNumber();
  }
}
