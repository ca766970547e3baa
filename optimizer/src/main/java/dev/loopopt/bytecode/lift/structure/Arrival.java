package dev.loopopt.bytecode.lift.structure;

import org.objectweb.asm.tree.analysis.Frame;

/** An edge whose target node does not exist yet, and the frame along it. */
record Arrival(Node.Edge edge, Frame<Operand> frame) {}
