package dev.loopopt.bytecode.lift.structure;

/**
 * A reference that has no IR value, such as a box, an iterator or a string constant. It can sit in
 * locals and on the stack, and whoever made it knows its uses. Compared by identity.
 */
public interface Virtual {
  /** What to blame when the real object is needed. */
  String description();

  /** Whether its state changes with no store to the local that holds it. */
  default boolean isMutable() {
    return false;
  }
}
