package dev.loopopt.agent.site;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the handles that a site calls. */
public interface Compiler {
  /**
   * Says that a loop is hot or soon may be, so that slow preparations can start in the background.
   */
  void warmUp();

  /**
   * Compiles a site's loop for the values seen at one visit.
   *
   * @throws dev.loopopt.remark.Declined when the loop is better left to HotSpot
   */
  Compiled compile(Site site, List<@Nullable Object> arguments);
}
