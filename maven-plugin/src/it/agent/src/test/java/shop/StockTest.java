package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class StockTest {
  @Test
  void keepsTheFlagsThatArgLineHeld() {
    assertEquals("hello there", System.getProperty("greeting"));
    assertEquals(6, Stock.units(new int[] {1, 2, 3}));
  }
}
