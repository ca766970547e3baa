package dev.loopopt.bytecode.flow;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.analysis.BasicValue;

/** What is known of a reference without loading a class. */
final class SlotType extends BasicValue {
  /** How the type relates to the one that the verifier finds. */
  enum Kind {
    EXACT,
    /** Different classes meet, and only their class files would tell the common superclass. */
    WIDENED,
    NULL,
    /** No constructor has run yet. */
    UNINITIALIZED
  }

  static final Type OBJECT = Type.getObjectType("java/lang/Object");
  static final SlotType NULL = new SlotType(OBJECT, Kind.NULL);

  final Kind kind;

  SlotType(Type type, Kind kind) {
    super(type);
    this.kind = kind;
  }

  /** What a slot holds when it may hold this or {@code other}. */
  BasicValue merge(SlotType other) {
    if (kind == Kind.UNINITIALIZED || other.kind == Kind.UNINITIALIZED) {
      return equals(other) ? this : UNINITIALIZED_VALUE;
    }
    if (kind == Kind.NULL || other.kind == Kind.NULL) {
      return kind == Kind.NULL ? other : this;
    }
    Type common = common(getType(), other.getType());
    boolean exact =
        (is(common) && other.kind == Kind.EXACT) || (other.is(common) && kind == Kind.EXACT);
    return new SlotType(common, exact ? Kind.EXACT : Kind.WIDENED);
  }

  private boolean is(Type type) {
    return kind == Kind.EXACT && getType().equals(type);
  }

  private static Type common(Type a, Type b) {
    if (a.equals(b)) {
      return a;
    }
    int rank = Math.min(referenceRank(a), referenceRank(b));
    return Type.getType("[".repeat(rank).concat(OBJECT.getDescriptor()));
  }

  /** The number of subscripts after which an element is still a reference. */
  private static int referenceRank(Type type) {
    if (type.getSort() != Type.ARRAY) {
      return 0;
    }
    return type.getDimensions() - (type.getElementType().getSort() == Type.OBJECT ? 0 : 1);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SlotType that && kind == that.kind && getType().equals(that.getType());
  }

  @Override
  public int hashCode() {
    return getType().hashCode();
  }
}
