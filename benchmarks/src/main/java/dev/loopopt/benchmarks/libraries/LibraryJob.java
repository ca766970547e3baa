package dev.loopopt.benchmarks.libraries;

import java.util.function.Supplier;
import samples.Job;
import samples.Timing;

/** The catalogue of jobs on libraries. */
public enum LibraryJob {
  EJML_PRODUCT(Numerics::ejmlProduct),
  EJML_LEAST_SQUARES(Numerics::ejmlLeastSquares),
  LA4J_PRODUCT(Numerics::la4jProduct),
  COLT_CHOLESKY(Numerics::coltCholesky),
  BOOFCV_BLUR(Media::boofcvBlur),
  JHLABS_CONVOLVE(Media::jhlabsConvolve),
  TARSOS_YIN(Media::tarsosYin),
  TARSOS_MC_LEOD(Media::tarsosMcLeod),
  SMILE_COVARIANCE(Numerics::smileCovariance),
  SMILE_DISTANCES(Numerics::smileDistances),
  SIMILARITY_LCS(Sequences::longestCommonSubsequence),
  KOTLIN_SUMMARY(Sequences::kotlinSummary),
  SCALA_SEARCH(Sequences::scalaSearch);

  private final Supplier<Job> factory;

  LibraryJob(Supplier<Job> factory) {
    this.factory = factory;
  }

  /** Prints the timing of one job: {@code LibraryJob SECONDS NAME}. */
  public static void main(String[] args) {
    System.out.println(
        Timing.of(valueOf(args[1]).factory.get(), Double.parseDouble(args[0])).line());
  }
}
