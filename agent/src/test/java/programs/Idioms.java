package programs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** Loops as libraries write them. Prints each call's results, partial writes and stack trace. */
public final class Idioms {
  private static final Random RANDOM = new Random(1);
  private static final int SIDE = 40;

  private Idioms() {}

  /** What generic code knows of a point. */
  interface Located {
    double[] position();
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Point(double[] position, float weight) implements Located {}

  enum Mode {
    ADD,
    SCALE
  }

  public static void main(String[] args) {
    cursors();
    repeatedCalls();
    objects();
    double[][] table = new double[SIDE][];
    Arrays.setAll(table, row -> doubles(SIDE));
    show(() -> shiftAndSum(table, SIDE / 2), table);
    double[] trail = new double[5008];
    show(() -> storeTwice(doubles(5000), trail), trail);
    int[] picks = new int[2000];
    Arrays.setAll(picks, i -> i == 1500 ? SIDE : i * 7 % SIDE);
    double[] marks = new double[picks.length];
    show(() -> markPicked(table, picks, marks), marks);
    wrappingSubscripts();
    char[] letters = "loaded values in subscripts ".repeat(40).toCharArray();
    int[] tally = new int[letters.length];
    show(() -> tallyClamped(letters, tally), tally);
    show(() -> sumHalved(letters, tally));
    double[][] level = new double[9][200];
    double[][] raised = new double[9][200];
    for (int round = 0; round < 2000; round++) {
      raiseBesideRow(level, raised, 0, 200);
    }
    show(() -> raiseBesideRow(level, raised, 0, 200), raised);
    byte[] noise = new byte[3000];
    RANDOM.nextBytes(noise);
    byte[] flags = new byte[noise.length];
    show(() -> markChanged(noise, new byte[noise.length], flags), flags);
    for (Mode mode : Mode.values()) {
      double[] values = doubles(500);
      show(() -> adjust(values, mode), values);
    }
  }

  static int tallyClamped(char[] letters, int[] tally) {
    for (char letter : letters) {
      tally[Math.min(255, Math.max(0, letter)) & 63]++;
    }
    return tally[' '];
  }

  static int sumHalved(char[] letters, int[] values) {
    int sum = 0;
    for (int i = 0; i < letters.length; i++) {
      sum += values[(2 * i + (letters[i] & 1)) >> 1];
    }
    return sum;
  }

  /** Jammed, its four maxima each load the same element. */
  static double raiseBesideRow(double[][] from, double[][] to, int row, int width) {
    double most = 0;
    for (int i = 1; i < to.length; i++) {
      for (int j = 2; j < width; j++) {
        to[i][j] = from[i][j] + 1;
        most = Math.max(most, to[row][j]);
      }
    }
    return most;
  }

  /** Two least ints add up to zero. */
  private static void wrappingSubscripts() {
    for (int shift : new int[] {3, Integer.MIN_VALUE, 4, Integer.MIN_VALUE + 1}) {
      int[] shifts = new int[SIDE];
      Arrays.fill(shifts, shift);
      double[] sums = doubles(900);
      show(() -> addShifted(sums, shift, shift), sums);
      show(() -> addWindows(doubles(900), shifts, shifts.clone(), sums), sums);
      show(() -> addClamped(sums, shift, shift), sums);
    }
  }

  private static Object addShifted(double[] a, int first, int second) {
    for (int i = 0; i < 300; i++) {
      int at = i + first + second + 1;
      if (at >= 0 && at < a.length) {
        a[at] = a[i] + 1;
      }
    }
    return "done";
  }

  private static Object addWindows(double[] a, int[] firsts, int[] seconds, double[] sums) {
    for (int k = 0; k < firsts.length; k++) {
      int start = firsts[k] + seconds[k];
      for (int i = 0; i < sums.length; i++) {
        if (start + i >= 0 && start + i < a.length) {
          sums[i] += a[start + i];
        }
      }
    }
    return "done";
  }

  private static Object addClamped(double[] a, int first, int second) {
    for (int i = 0; i < 300; i++) {
      a[Math.min(i, 290) + first + second + 1] = a[i] + 1;
    }
    return "done";
  }

  private static Object markChanged(byte[] before, byte[] after, byte[] flags) {
    for (int i = 0; i < flags.length; i++) {
      if ((before[i] & 255) != (after[i] & 255)) {
        flags[i]++;
      }
    }
    return "done";
  }

  private static void cursors() {
    // The last two ends are never met, or lie behind the start.
    for (int end : new int[] {SIDE * SIDE, 3 * SIDE, 0, 3 * SIDE + 1, -SIDE}) {
      for (int width : new int[] {SIDE, 1}) {
        double[] c = new double[SIDE * SIDE];
        show(() -> product(doubles(SIDE * SIDE), doubles(SIDE * SIDE), c, width, end), c);
      }
    }
    for (int width : new int[] {SIDE, 0, -3, SIDE + 1}) {
      double[] c = new double[SIDE * SIDE];
      show(() -> transposedProduct(doubles(SIDE * SIDE), doubles(SIDE * SIDE), c, width), c);
    }
  }

  private static Object product(double[] a, double[] b, double[] c, int width, int end) {
    for (int i = 0; i < SIDE; i++) {
      int inA = i * SIDE;
      int inB = 0;
      while (inB != end) {
        int inC = i * width;
        int rowEnd = inB + width;
        double factor = a[inA++];
        while (inB < rowEnd) {
          c[inC++] += factor * b[inB++];
        }
      }
    }
    return "done";
  }

  private static Object transposedProduct(double[] a, double[] b, double[] c, int width) {
    int inC = 0;
    for (int i = 0, row = 0; i < SIDE; i++, row += width) {
      int inB = 0;
      for (int j = 0; j < SIDE; j++) {
        double sum = 0;
        for (int inA = row; inA < row + width; inA++) {
          sum += a[inA] * b[inB++];
        }
        c[inC++] = sum;
      }
    }
    return inC;
  }

  private static void repeatedCalls() {
    for (int badStep : new int[] {-1, 0, 17}) {
      int[] seen = RANDOM.ints(SIDE, 0, SIDE).toArray();
      if (badStep >= 0) {
        seen[badStep] = SIDE;
      }
      double[][] scores = rows();
      show(() -> decode(rows(), rows(), seen, scores), scores);
    }
    double[] levels = doubles(SIDE);
    for (double[] sums : List.of(levels, doubles(SIDE), doubles(SIDE - 1))) {
      show(() -> decay(levels, sums), sums);
    }
  }

  private static Object decode(double[][] moves, double[][] signs, int[] seen, double[][] scores) {
    for (int t = 1; t < seen.length; t++) {
      for (int j = 0; j < SIDE; j++) {
        double best = Double.NEGATIVE_INFINITY;
        for (int i = 0; i < moves.length; i++) {
          best = Math.max(best, scores[t - 1][i] + Math.log(moves[i][j]));
        }
        scores[t][j] = best;
        scores[t][j] += entry(signs, j, seen[t]);
      }
    }
    return "done";
  }

  /** One iteration reads the row that it has just written, by another name. */
  private static Object shiftAndSum(double[][] table, int watched) {
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < table.length; i++) {
      for (int k = 0; k < SIDE; k++) {
        table[i][k] -= 3;
        sum += table[watched][k];
        squares += table[watched][k] * table[watched][k];
      }
    }
    return sum + " " + squares;
  }

  /** The first store overwrites what the second wrote in an earlier iteration. */
  private static Object storeTwice(double[] from, double[] to) {
    for (int i = 0; i < from.length; i++) {
      to[i + 1] = from[i] * 3;
      to[i + 8] = from[i] + 1;
    }
    return to[0];
  }

  /** A row may be read only after the test of its number. */
  private static Object markPicked(double[][] table, int[] picks, double[] marks) {
    for (int i = 0; i < picks.length; i++) {
      if (table[picks[i]][1] > table[0][1]) {
        marks[i] = i;
      }
    }
    return marks[0];
  }

  private static double entry(double[][] table, int row, int column) {
    return table[row][column];
  }

  /** The calls repeat only while the two arrays are not one. */
  private static Object decay(double[] levels, double[] sums) {
    for (int t = 0; t < SIDE; t++) {
      for (int i = 0; i < levels.length; i++) {
        sums[i] += t * Math.exp(-levels[i]);
      }
    }
    return "done";
  }

  private static void objects() {
    List<Located> points = new ArrayList<>();
    for (double[] row : rows()) {
      points.add(new Point(row, RANDOM.nextFloat()));
    }
    double[] query = doubles(SIDE);
    Point[] array = points.toArray(new Point[0]);
    for (List<Located> view :
        List.of(
            points,
            Collections.unmodifiableList(points),
            List.copyOf(points),
            List.<Located>of())) {
      Iterator<Located> iterator = view.iterator();
      show(() -> nearest(iterator, query) + " " + iterator.hasNext());
    }
    Iterator<Located> used = points.iterator();
    show(() -> nearest(used, query));
    used.remove();
    show(() -> points.get(points.size() - 1).position()[0]);
    Iterator<Located> stale = points.iterator();
    points.remove(3);
    show(() -> nearest(stale, query));
    for (Located odd : Arrays.<Located>asList(() -> query, null, new Point(new double[2], 1))) {
      points.set(20, odd);
      show(() -> nearest(points.iterator(), query));
    }
    for (Point odd : new Point[] {array[9], array[0], null, new Point(query, 2)}) {
      array[9] = odd;
      show(() -> pull(array, query), query);
    }
    List<double[]> vectors = new ArrayList<>(List.of(rows()));
    for (double[] odd : new double[][] {vectors.get(7), vectors.get(1), null}) {
      vectors.set(7, odd);
      show(() -> shift(vectors, query), vectors.toArray());
    }
  }

  private static int nearest(Iterator<Located> points, double[] query) {
    int best = -1;
    double least = Double.MAX_VALUE;
    for (int index = 0; points.hasNext(); index++) {
      double distance = distance(query, points.next().position());
      if (distance < least) {
        least = distance;
        best = index;
      }
    }
    return best;
  }

  private static double distance(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += (a[i] - b[i]) * (a[i] - b[i]);
    }
    return sum;
  }

  private static Object pull(Point[] points, double[] forces) {
    for (int i = 0; i < points.length; i++) {
      double sum = 0;
      for (Point other : points) {
        sum += (points[i].weight() - other.weight()) * other.position()[1];
      }
      forces[i] = sum;
    }
    return "done";
  }

  private static Object shift(List<double[]> vectors, double[] offset) {
    for (int i = 0; i < vectors.size(); i++) {
      double[] vector = vectors.get(i);
      for (int k = 0; k < vector.length; k++) {
        vector[k] += offset[k];
      }
    }
    return "done";
  }

  private static Object adjust(double[] values, Mode mode) {
    for (int i = 0; i < values.length; i++) {
      switch (mode) {
        case ADD -> values[i] += 3;
        case SCALE -> values[i] *= 3;
      }
    }
    return "done";
  }

  private static void show(Supplier<Object> call) {
    show(call, "");
  }

  private static void show(Supplier<Object> call, Object written) {
    try {
      System.out.println(call.get());
    } catch (RuntimeException e) {
      e.printStackTrace(System.out);
    }
    System.out.println(Arrays.deepHashCode(new Object[] {written}));
  }

  private static double[] doubles(int length) {
    return RANDOM.doubles(length).toArray();
  }

  private static double[][] rows() {
    double[][] rows = new double[SIDE][];
    Arrays.setAll(rows, i -> doubles(SIDE));
    return rows;
  }
}
