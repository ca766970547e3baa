package shop;

public class Stock {
  public static int units(int[] shelves) {
    int units = 0;
    for (int shelf : shelves) {
      units += shelf;
    }
    return units;
  }
}
