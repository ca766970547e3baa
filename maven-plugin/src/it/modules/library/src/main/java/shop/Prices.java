package shop;

public class Prices {
  /** The cost of each order in each store. */
  public static double[][] totals(double[][] orders, double[][] prices, int n) {
    double[][] totals = new double[n][n];
    for (int order = 0; order < n; order++) {
      for (int store = 0; store < n; store++) {
        double sum = 0;
        for (int item = 0; item < n; item++) {
          sum += orders[order][item] * prices[item][store];
        }
        totals[order][store] = sum;
      }
    }
    return totals;
  }
}
