package dev.loopopt.archive;

import dev.loopopt.remark.Remark;
import java.util.List;
import java.util.Map;

/**
 * What became of one class of a {@link Bundle}.
 *
 * @param files the class and its companions, by their names in the bundle; empty if unchanged
 * @param rewrittenBefore whether an earlier pass had done the work
 * @param dump the IR that the {@code dump} option asked for
 */
public record Rewritten(
    String name,
    Map<String, byte[]> files,
    boolean rewrittenBefore,
    List<Remark> remarks,
    List<String> warnings,
    String dump) {}
