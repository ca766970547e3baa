package dev.loopopt.benchmarks.libraries;

import cern.colt.matrix.DoubleMatrix2D;
import cern.colt.matrix.impl.DenseDoubleMatrix2D;
import cern.colt.matrix.linalg.CholeskyDecomposition;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.la4j.matrix.dense.Basic2DMatrix;
import samples.Inputs;
import samples.Job;

/** Linear algebra and machine learning. */
final class Numerics {
  private static final Inputs INPUTS = new Inputs();

  private Numerics() {}

  static Job ejmlProduct() {
    DMatrixRMaj a = new DMatrixRMaj(INPUTS.matrix(300, 320));
    DMatrixRMaj b = new DMatrixRMaj(INPUTS.matrix(320, 280));
    return () -> CommonOps_DDRM.mult(a, b, null).data;
  }

  static Job ejmlLeastSquares() {
    DMatrixRMaj observations = new DMatrixRMaj(INPUTS.matrix(1200, 120));
    DMatrixRMaj outcomes = new DMatrixRMaj(INPUTS.matrix(1200, 1));
    return () -> {
      DMatrixRMaj weights = new DMatrixRMaj(120, 1);
      CommonOps_DDRM.solve(observations, outcomes, weights);
      return weights.data;
    };
  }

  static Job la4jProduct() {
    Basic2DMatrix a = new Basic2DMatrix(INPUTS.matrix(250, 260));
    Basic2DMatrix b = new Basic2DMatrix(INPUTS.matrix(260, 240));
    return () -> a.multiply(b).toDenseMatrix().toArray();
  }

  static Job coltCholesky() {
    DoubleMatrix2D covariance =
        new DenseDoubleMatrix2D(smile.math.Math.cov(INPUTS.matrix(420, 400)));
    return () -> new CholeskyDecomposition(covariance).getL().toArray();
  }

  static Job smileCovariance() {
    double[][] observations = INPUTS.matrix(2000, 100);
    return () -> smile.math.Math.cov(observations);
  }

  static Job smileDistances() {
    double[][] points = INPUTS.matrix(90, 1000);
    return () -> smile.math.Math.pdist(points);
  }
}
