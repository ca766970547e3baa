package dev.loopopt.agent.site;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;

/** Finds sites by class. It holds them weakly, so that class loaders unload. */
public final class SiteTable {
  private final Map<String, List<WeakReference<List<Site>>>> byClassName = new HashMap<>();
  private final Map<Class<?>, Set<Site>> dependents = new WeakHashMap<>();
  private int addedSinceSweep;

  /**
   * Adds the sites of one class, outer loops before their inner ones. Its holder keeps the list.
   */
  public synchronized void add(List<Site> sites) {
    if (++addedSinceSweep > byClassName.size() / 2) {
      sweep();
    }
    String name = sites.get(0).loop().place().className();
    List<WeakReference<List<Site>>> classes = byClassName.get(name);
    if (classes == null) {
      classes = new ArrayList<>();
      byClassName.put(name, classes);
    }
    classes.add(new WeakReference<>(sites));
  }

  public synchronized boolean isEmpty() {
    return byClassName.isEmpty();
  }

  public synchronized List<Site> all() {
    List<Site> all = new ArrayList<>();
    for (String name : byClassName.keySet()) {
      all.addAll(of(name));
    }
    return all;
  }

  /** The sites of all the classes with this binary name. */
  public synchronized List<Site> of(String className) {
    List<Site> all = new ArrayList<>();
    for (WeakReference<List<Site>> known : byClassName.getOrDefault(className, List.of())) {
      all.addAll(Objects.requireNonNullElse(known.get(), List.of()));
    }
    return all;
  }

  public List<Site> of(Class<?> type) {
    List<Site> own = new ArrayList<>();
    for (Site site : of(type.getName())) {
      if (site.loader().equals(type.getClassLoader())) {
        own.add(site);
      }
    }
    return own;
  }

  /** Records that a site's kernels hold code of this class. */
  public synchronized void depend(Site site, Class<?> type) {
    Set<Site> sites = dependents.get(type);
    if (sites == null) {
      sites = Collections.newSetFromMap(new WeakHashMap<>());
      dependents.put(type, sites);
    }
    sites.add(site);
  }

  /** Closes and forgets every site. */
  public void abandonAll() {
    List<Site> sites;
    synchronized (this) {
      sites = all();
      byClassName.clear();
    }
    for (Site site : sites) {
      site.abandon();
    }
  }

  /** Drops the class's sites, and the kernels that hold its code. Returns whether it had sites. */
  public boolean redefined(Class<?> type) {
    List<Site> own = of(type);
    for (Site site : own) {
      site.abandon();
    }
    for (Site site : remove(type, own)) {
      site.dropKernels();
    }
    return !own.isEmpty();
  }

  private synchronized List<Site> remove(Class<?> type, List<Site> own) {
    for (WeakReference<List<Site>> known : byClassName.getOrDefault(type.getName(), List.of())) {
      List<Site> sites = known.get();
      if (sites != null && own.contains(sites.get(0))) {
        known.clear();
      }
    }
    Set<Site> stale = dependents.remove(type);
    return stale == null ? List.of() : new ArrayList<>(stale);
  }

  private void sweep() {
    addedSinceSweep = 0;
    for (var names = byClassName.values().iterator(); names.hasNext(); ) {
      List<WeakReference<List<Site>>> classes = names.next();
      for (Iterator<WeakReference<List<Site>>> each = classes.iterator(); each.hasNext(); ) {
        if (each.next().get() == null) {
          each.remove();
        }
      }
      if (classes.isEmpty()) {
        names.remove();
      }
    }
  }
}
