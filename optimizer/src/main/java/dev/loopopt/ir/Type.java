package dev.loopopt.ir;

import org.jspecify.annotations.Nullable;

/** The type of an IR value. */
public sealed interface Type permits Prim, Type.Vector, Type.Array, Type.Instance {
  /** The type of one lane: a vector's element type, or this primitive itself. */
  default Prim lane() {
    throw new IllegalStateException(this + " is a reference type");
  }

  default int lanes() {
    return 1;
  }

  /** This type's shape (a scalar, or as many lanes) with another lane type. */
  default Type withLane(Prim lane) {
    return lane;
  }

  default boolean isReference() {
    return this instanceof Array || this instanceof Instance;
  }

  /** Lanes of one primitive type that fit one register. A vector of {@code BOOL} is a mask. */
  record Vector(Prim lane, int lanes) implements Type {
    @Override
    public Type withLane(Prim other) {
      return new Vector(other, lanes);
    }

    // Types are hashed for every expression; a record's generated methods are slow to start.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Vector that && lane == that.lane && lanes == that.lanes;
    }

    @Override
    public int hashCode() {
      return lane.hashCode() * 31 + lanes;
    }

    @Override
    public String toString() {
      return lane + "x" + lanes;
    }
  }

  /** A Java array. */
  record Array(Type element) implements Type {
    /** The number of subscripts that reach an element that is no array. */
    public int rank() {
      return element instanceof Array inner ? inner.rank() + 1 : 1;
    }

    /** The type that {@link #rank} subscripts reach. */
    public Type leaf() {
      return element instanceof Array inner ? inner.leaf() : element;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Array that && element.equals(that.element);
    }

    @Override
    public int hashCode() {
      return element.hashCode() + 1;
    }

    @Override
    public String toString() {
      return element + "[]";
    }
  }

  /**
   * A class or interface.
   *
   * @param name the internal name, such as {@code java/lang/String}
   * @param loaded the class itself where it is known: names do not identify hidden classes, or
   *     classes of different loaders
   */
  record Instance(String name, @Nullable Class<?> loaded) implements Type {
    public static final Instance OBJECT = new Instance("java/lang/Object", Object.class);

    @Override
    public String toString() {
      return name;
    }
  }

  /** The IR type of a Java class other than {@code void}. */
  static Type of(Class<?> type) {
    if (type.isArray()) {
      return new Array(of(type.getComponentType()));
    }
    for (Prim prim : Prim.values()) {
      if (prim.javaClass() == type) {
        return prim;
      }
    }
    return new Instance(type.getName().replace('.', '/'), type);
  }
}
