package shop.app;

public class Sales {
  public static double[] byStore(double[][] totals, int n) {
    double[] sales = new double[n];
    for (int store = 0; store < n; store++) {
      for (int order = 0; order < n; order++) {
        sales[store] += totals[order][store];
      }
    }
    return sales;
  }
}
