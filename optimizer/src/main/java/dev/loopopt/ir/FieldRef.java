package dev.loopopt.ir;

/**
 * A resolved field that is not volatile. Two references to one field are equal.
 *
 * @param owner the class that declares it
 */
public record FieldRef(Type.Instance owner, String name, Type type, boolean isStatic) {}
