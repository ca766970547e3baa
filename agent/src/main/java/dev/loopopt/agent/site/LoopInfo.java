package dev.loopopt.agent.site;

import dev.loopopt.bytecode.emit.Yields;
import dev.loopopt.bytecode.flow.Block;
import dev.loopopt.bytecode.flow.Local;
import dev.loopopt.bytecode.flow.MethodFlow;
import dev.loopopt.bytecode.flow.NaturalLoop;
import dev.loopopt.bytecode.site.Sites;
import dev.loopopt.remark.Remark;
import org.objectweb.asm.Type;

/**
 * Names a loop without holding on to its code.
 *
 * @param method the name followed by the descriptor
 * @param descriptor of the site's call, in which every reference is an {@code Object}
 */
public record LoopInfo(
    Remark.Place place,
    String method,
    long fingerprint,
    int ordinal,
    int firstLine,
    int lastLine,
    String descriptor) {
  public static LoopInfo of(MethodFlow flow, NaturalLoop loop, long fingerprint) {
    int firstLine = Integer.MAX_VALUE;
    int lastLine = 0;
    for (Block block : flow.blocks()) {
      for (int i = 0; loop.contains(block) && i < block.instructions().size(); i++) {
        firstLine = Math.min(firstLine, block.line(i));
        lastLine = Math.max(lastLine, block.line(i));
      }
    }
    StringBuilder descriptor = new StringBuilder("(");
    for (Local parameter : loop.parameters()) {
      Type type = parameter.type();
      descriptor.append(type.getSort() < Type.ARRAY ? type.getDescriptor() : "Ljava/lang/Object;");
    }
    descriptor.append(')').append(Yields.carrier(Sites.yields(loop)).descriptorString());
    String name = flow.method().name;
    return new LoopInfo(
        new Remark.Place(flow.owner().replace('/', '.'), name, loop.line()),
        name + flow.method().desc,
        fingerprint,
        loop.ordinal(),
        firstLine,
        lastLine,
        descriptor.toString());
  }

  boolean hasLines() {
    return lastLine != 0;
  }

  /** Whether a frame of this loop's class may be inside it. Without line numbers, any may be. */
  public boolean covers(StackTraceElement frame) {
    int line = frame.getLineNumber();
    return frame.getMethodName().equals(place.method())
        && (!hasLines() || (firstLine <= line && line <= lastLine));
  }
}
