package samples.nests;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** The Smith-Waterman score of two DNA sequences. */
public final class LocalAlignment implements Job {
  private static final int MATCH = 2;
  private static final int MISMATCH = -1;
  private static final int GAP = -2;

  private final char[] read;
  private final char[] reference;
  private final int[][] score;

  public LocalAlignment(Size size) {
    Inputs inputs = new Inputs();
    read = inputs.text(size.pick(10, 450, 2500), "ACGT");
    reference = inputs.text(size.pick(14, 700, 4000), "ACGT");
    score = new int[read.length + 1][reference.length + 1];
  }

  @Override
  public Object run() {
    int best = 0;
    for (int i = 1; i <= read.length; i++) {
      for (int j = 1; j <= reference.length; j++) {
        int diagonal = score[i - 1][j - 1] + (read[i - 1] == reference[j - 1] ? MATCH : MISMATCH);
        int up = score[i - 1][j] + GAP;
        int left = score[i][j - 1] + GAP;
        score[i][j] = Math.max(0, Math.max(diagonal, Math.max(up, left)));
        if (score[i][j] > best) {
          best = score[i][j];
        }
      }
    }
    return new Object[] {best, score};
  }
}
