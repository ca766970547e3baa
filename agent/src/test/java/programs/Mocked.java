package programs;

import java.util.Arrays;
import org.mockito.MockedStatic;
import org.mockito.Mockito;

/** Mocks methods that a kernel has already inlined, and counts the calls that the mocks see. */
public final class Mocked {
  private Mocked() {}

  public static void main(String[] args) {
    Rate real = new Rate();
    System.out.println(total(real));
    Rate mock = Mockito.mock(Rate.class);
    Mockito.when(mock.of(Mockito.anyInt())).thenReturn(7);
    System.out.println(total(mock) + " " + Mockito.mockingDetails(mock).getInvocations().size());
    try (MockedStatic<Rate> statics = Mockito.mockStatic(Rate.class)) {
      statics.when(Rate::base).thenReturn(100);
      System.out.println(total(real));
    }
    System.out.println(total(real));
  }

  private static int total(Rate rate) {
    int[] amounts = new int[200];
    Arrays.fill(amounts, 2);
    int total = 0;
    for (int amount : amounts) {
      total += rate.of(amount) + Rate.base();
    }
    return total;
  }

  /** Final, so that a mock has this very class. */
  static final class Rate {
    static int base() {
      return 1;
    }

    int of(int amount) {
      return 3 * amount;
    }
  }
}
