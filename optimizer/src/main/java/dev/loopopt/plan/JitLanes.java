package dev.loopopt.plan;

import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Walk;
import dev.loopopt.transform.Align;
import dev.loopopt.transform.Entry;
import dev.loopopt.transform.Loops;
import dev.loopopt.transform.Pack;
import dev.loopopt.transform.ScalarReplace;
import dev.loopopt.transform.Stages;

/** The schedules that leave the vector lanes to HotSpot, by giving it the shapes that it knows. */
final class JitLanes {
  /** Long enough to repay the scalar loops that HotSpot puts around a vector loop. */
  static final int TILE = 512;

  private static final int MIN_TRIPS = 48;

  private final HotSpot hotSpot;
  private final Entry entry;

  JitLanes(HotSpot hotSpot, Entry entry) {
    this.hotSpot = hotSpot;
    this.entry = entry;
  }

  /** Whether only its size or its offsets keep HotSpot from vectorizing an innermost loop. */
  boolean canAlign(Loop loop, Place place) {
    // Aligning a copy would only copy twice.
    if (place.trips(loop) < MIN_TRIPS
        || !Walk.writes(loop)
        || !HotSpot.isSimple(loop)
        || Loops.isCopy(loop)) {
      return false;
    }
    Loop hoisted = Walk.all(ScalarReplace.in(loop, place.scope()), Loop.class).get(0);
    return hotSpot.lanes(hoisted) == 1;
  }

  /** Cuts the loop into stages, and gives each one index. */
  Body align(Loop loop, Scope scope) {
    Body staged =
        Loops.each(
            ScalarReplace.in(loop, scope),
            scope,
            (each, at) -> Stages.run(each, hotSpot.maxSize(), at, entry));
    return Align.run(staged, scope, entry);
  }

  /** Packs a tile's operands. Its sums leave memory, so that an interchange indexes them alike. */
  Body pack(Loop loop, Loop.Range tile, Scope scope) {
    Body packed = Pack.run(loop, tile, TILE, Pack.Layout.ROWS, scope, entry);
    return ScalarReplace.run(packed, scope);
  }
}
