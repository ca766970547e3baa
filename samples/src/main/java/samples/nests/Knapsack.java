package samples.nests;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** The table of the 0/1 knapsack problem. */
public final class Knapsack implements Job {
  private final int[] weights;
  private final int[] values;
  private final long[][] table;

  public Knapsack(Size size) {
    int items = size.pick(8, 120, 600);
    int capacity = size.pick(20, 2000, 20_000);
    Inputs inputs = new Inputs();
    weights = inputs.ints(items, 1, capacity / 4);
    values = inputs.ints(items, 1, 1_000_000);
    table = new long[items + 1][capacity + 1];
  }

  @Override
  public Object run() {
    fill(weights, values, table[0].length - 1, table);
    return table;
  }

  private static void fill(int[] weight, int[] value, int capacity, long[][] best) {
    for (int item = 1; item <= weight.length; item++) {
      for (int room = 0; room <= capacity; room++) {
        if (weight[item - 1] <= room) {
          best[item][room] =
              Math.max(
                  best[item - 1][room], best[item - 1][room - weight[item - 1]] + value[item - 1]);
        } else {
          best[item][room] = best[item - 1][room];
        }
      }
    }
  }
}
