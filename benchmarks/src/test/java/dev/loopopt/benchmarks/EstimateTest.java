package dev.loopopt.benchmarks;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class EstimateTest {
  @Test
  void relativeErrorsOfAQuotientAddInQuadrature() {
    assertEquals("10.00 +- 0.50", new Estimate(100, 3).over(new Estimate(10, 0.4)).toString());
  }

  @Test
  void aGeometricMeanAveragesTheErrors() {
    List<Estimate> gains = List.of(new Estimate(2, 0.06), new Estimate(8, 0.32));
    assertEquals("4.00 +- 0.10", Estimate.geometricMean(gains).toString());
  }
}
