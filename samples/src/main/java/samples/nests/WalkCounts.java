package samples.nests;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Counts the walks of length two in a multigraph, by squaring its flat adjacency matrix. */
public final class WalkCounts implements Job {
  private final int nodes;
  private final int[] edges;
  private final long[] walks;

  public WalkCounts(Size size) {
    nodes = size.pick(11, 300, 800);
    edges = new Inputs().ints(nodes * nodes, 0, 5);
    walks = new long[edges.length];
  }

  @Override
  public Object run() {
    final int n = nodes;
    int cell = 0;
    for (int rowStart = 0; rowStart < n * n; rowStart += n) {
      for (int to = 0; to < n; to++) {
        long count = 0;
        int first = rowStart;
        int second = to;
        while (first < rowStart + n) {
          count += (long) edges[first++] * edges[second];
          second += n;
        }
        walks[cell++] = count;
      }
    }
    return walks;
  }
}
