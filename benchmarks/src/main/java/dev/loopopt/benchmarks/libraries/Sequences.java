package dev.loopopt.benchmarks.libraries;

import info.debatty.java.stringsimilarity.LongestCommonSubsequence;
import java.util.Random;
import kotlin.collections.ArraysKt;
import samples.Job;
import scala.collection.ArrayOps;
import scala.util.hashing.MurmurHash3$;

/** Text, and loops compiled by Kotlin and Scala. */
final class Sequences {
  private Sequences() {}

  static Job longestCommonSubsequence() {
    String a = bases(1200);
    String b = bases(1000);
    return () -> new LongestCommonSubsequence().length(a, b);
  }

  static Job kotlinSummary() {
    int[] values = new Random(4).ints(100_000).toArray();
    return () ->
        new int[] {
          ArraysKt.sum(values),
          ArraysKt.maxOrThrow(values),
          ArraysKt.minOrThrow(values),
          ArraysKt.indexOf(values, 7)
        };
  }

  static Job scalaSearch() {
    String text = bases(50_000);
    int[] values = text.chars().toArray();
    return () ->
        new int[] {MurmurHash3$.MODULE$.stringHash(text), ArrayOps.indexOf$extension(values, 7, 0)};
  }

  private static String bases(int length) {
    StringBuilder text = new StringBuilder();
    new Random(length).ints(length, 0, 4).forEach(base -> text.append("ACGT".charAt(base)));
    return text.toString();
  }
}
