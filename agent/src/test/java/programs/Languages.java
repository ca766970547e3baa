package programs;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import kotlin.collections.ArraysKt;
import scala.collection.ArrayOps;
import scala.util.hashing.MurmurHash3$;

/** Runs loops from the standard library of the language that its argument names. */
public final class Languages {
  private Languages() {}

  public static void main(String[] args) throws Exception {
    int[] numbers = new int[3000];
    Arrays.setAll(numbers, i -> i * i % 1009);
    System.out.println(args[0].equals("kotlin") ? kotlin(numbers) : scala(numbers));
  }

  private static Object kotlin(int[] numbers) {
    ArraysKt.reverse(numbers);
    return List.of(
        ArraysKt.sum(numbers),
        ArraysKt.maxOrThrow(numbers),
        ArraysKt.indexOf(numbers, 4),
        ArraysKt.average(numbers));
  }

  private static Object scala(int[] numbers) {
    byte[] bytes = Arrays.toString(numbers).getBytes(StandardCharsets.UTF_8);
    return List.of(
        MurmurHash3$.MODULE$.bytesHash(bytes, 1),
        MurmurHash3$.MODULE$.stringHash(Arrays.toString(numbers)),
        ArrayOps.indexOf$extension(numbers, 4, 3));
  }
}
