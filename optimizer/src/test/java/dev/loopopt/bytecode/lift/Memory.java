package dev.loopopt.bytecode.lift;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A copy of the arrays and fields that some objects and classes lead to. */
final class Memory {
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<Runnable> undo = new ArrayList<>();
  private final StringBuilder contents = new StringBuilder();

  /** A class among the roots stands for its static fields. */
  Memory(List<? extends @Nullable Object> roots) {
    roots.forEach(this::visit);
  }

  void restore() {
    undo.forEach(Runnable::run);
  }

  @Override
  public String toString() {
    return contents.toString();
  }

  private void visit(@Nullable Object value) {
    if (value == null
        || value instanceof Number
        || value instanceof Character
        || value instanceof Boolean
        || value instanceof String) {
      contents.append(value).append(' ');
    } else if (!seen.add(value)) {
      contents.append("again ");
    } else if (value.getClass().isArray()) {
      visitArray(value);
    } else if (value instanceof Buffer buffer) {
      visit(buffer.hasArray() ? buffer.array() : null);
    } else if (value instanceof List<?> list) {
      list.forEach(this::visit);
    } else if (value instanceof Class<?> type) {
      visitFields(type, null);
    } else {
      for (Class<?> type = value.getClass();
          !type.getModule().isNamed();
          type = type.getSuperclass()) {
        visitFields(type, value);
      }
    }
  }

  private void visitArray(Object array) {
    for (int i = 0; i < Array.getLength(array); i++) {
      int index = i;
      Object element = Array.get(array, index);
      undo.add(() -> Array.set(array, index, element));
      visit(element);
    }
  }

  private void visitFields(Class<?> type, @Nullable Object holder) {
    for (Field field : type.getDeclaredFields()) {
      if (Modifier.isStatic(field.getModifiers()) == (holder == null)) {
        field.setAccessible(true);
        try {
          Object value = field.get(holder);
          if (!Modifier.isFinal(field.getModifiers())) {
            undo.add(() -> set(field, holder, value));
          }
          visit(value);
        } catch (IllegalAccessException e) {
          throw new LinkageError(field.getName(), e);
        }
      }
    }
  }

  private static void set(Field field, @Nullable Object holder, @Nullable Object value) {
    try {
      field.set(holder, value);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field.getName(), e);
    }
  }
}
