package dev.loopopt.transform;

import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.FieldRef;
import dev.loopopt.ir.Stmt;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The elements and fields whose values are known at one place in a walk through a body. */
final class KnownMemory {
  /** Bounds the cost of each access in a long body. */
  private static final int CAPACITY = 128;

  /** Wherever the access's predicate holds, its element has this value. */
  private record Element(Stmt.Access access, Expr value) {}

  private record Field(FieldRef field, List<Expr> object, Expr value) {}

  private final Addresses addresses;
  private final List<Element> elements = new ArrayList<>();
  private final List<Field> fields = new ArrayList<>();

  KnownMemory(Addresses addresses) {
    this.addresses = addresses;
  }

  KnownMemory copy() {
    KnownMemory copy = new KnownMemory(addresses);
    copy.elements.addAll(elements);
    copy.fields.addAll(fields);
    return copy;
  }

  /** Forgets what a nested body, which started from a copy of this, has forgotten. */
  void retain(KnownMemory inner) {
    retainSame(elements, inner.elements);
    retainSame(fields, inner.fields);
  }

  /** Entries keep their order, so the survivors are a prefix of {@code later}. */
  private static <T> void retainSame(List<T> entries, List<T> later) {
    int kept = 0;
    for (int i = 0; i < entries.size(); i++) {
      if (kept < later.size() && later.get(kept) == entries.get(i)) {
        entries.set(kept++, entries.get(i));
      }
    }
    entries.subList(kept, entries.size()).clear();
  }

  boolean isEmpty() {
    return elements.isEmpty() && fields.isEmpty();
  }

  /** What the load gives, if that is known. Otherwise its result is known from now on. */
  @Nullable Expr read(Stmt.Load load) {
    for (Element element : elements) {
      Expr when = element.access().when();
      boolean samePredicate = when.equals(load.when());
      if ((samePredicate || Const.is(when, 1)) && addresses.same(element.access(), load)) {
        return samePredicate && element.access() instanceof Stmt.Load
            ? element.value()
            : Bodies.choose(load.type(), load.when(), element.value(), Const.zero(load.type()));
      }
    }
    remember(new Element(load, load.result()));
    return null;
  }

  /** As {@link #read(Stmt.Load)}. */
  @Nullable Expr read(Stmt.GetField get) {
    for (Field known : fields) {
      if (isSame(known.field(), get.field())
          && known.object().equals(get.operands())
          && known.value().type().equals(get.result().type())) {
        return known.value();
      }
    }
    fields.add(new Field(get.field(), get.operands(), get.result()));
    return null;
  }

  void write(Stmt.Store store) {
    Element after = new Element(store, store.value());
    if (!Const.is(store.when(), 1)) {
      for (Element before : elements) {
        if (Const.is(before.access().when(), 1) && addresses.same(before.access(), store)) {
          Expr merged = Bodies.choose(store.type(), store.when(), store.value(), before.value());
          after = new Element(before.access(), merged);
        }
      }
    }
    forget(store);
    remember(after);
  }

  void write(Stmt.PutField put) {
    forget(put.field());
    Expr object = put.object();
    fields.add(new Field(put.field(), object == null ? List.of() : List.of(object), put.value()));
  }

  void forget(Stmt.Store store) {
    for (int i = elements.size() - 1; i >= 0; i--) {
      if (addresses.mayOverlap(elements.get(i).access(), store)) {
        elements.remove(i);
      }
    }
  }

  void forget(FieldRef field) {
    for (int i = fields.size() - 1; i >= 0; i--) {
      // By name alone: code rewritten in place may name an inherited field through any subclass.
      if (fields.get(i).field().name().equals(field.name())) {
        fields.remove(i);
      }
    }
  }

  void forgetAll() {
    elements.clear();
    fields.clear();
  }

  private void remember(Element element) {
    if (elements.size() == CAPACITY) {
      elements.remove(0);
    }
    elements.add(element);
  }

  private static boolean isSame(FieldRef a, FieldRef b) {
    return a.name().equals(b.name())
        && a.owner().name().equals(b.owner().name())
        && a.owner().loaded() == b.owner().loaded();
  }
}
