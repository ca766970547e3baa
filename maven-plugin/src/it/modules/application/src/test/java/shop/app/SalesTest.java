package shop.app;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Method;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import shop.Prices;

class SalesTest {
  @Test
  void runsOnRewrittenClassesOfBothModules() {
    int n = 100;
    double[][] orders = new double[n][n];
    double[][] prices = new double[n][n];
    for (int i = 0; i < n; i++) {
      Arrays.fill(orders[i], 2);
      Arrays.setAll(prices[i], store -> store);
    }
    assertEquals(2 * 7 * n * n, Sales.byStore(Prices.totals(orders, prices, n), n)[7]);
    assertTrue(Arrays.stream(Prices.class.getDeclaredMethods()).anyMatch(Method::isSynthetic));
    assertTrue(Arrays.stream(Sales.class.getDeclaredMethods()).anyMatch(Method::isSynthetic));
  }
}
