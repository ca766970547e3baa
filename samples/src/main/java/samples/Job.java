package samples;

/** A piece of work with its input. */
public interface Job {
  /** Does the work, and returns the same result each time: a number, or arrays of those. */
  Object run();
}
