package dev.loopopt.agent.site;

import dev.loopopt.remark.Remark;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/**
 * A loaded plan.
 *
 * @param kernel null when the values seen were too small to plan with
 * @param gain the estimated speed over the original loop
 * @param coversInnerLoops whether, without a kernel, the gate also watches for the loops inside
 */
public record Compiled(
    MethodHandle gate,
    @Nullable MethodHandle kernel,
    Remark remark,
    Progress progress,
    double gain,
    boolean coversInnerLoops) {}
