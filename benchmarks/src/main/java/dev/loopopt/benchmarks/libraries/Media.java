package dev.loopopt.benchmarks.libraries;

import be.tarsos.dsp.pitch.McLeodPitchMethod;
import be.tarsos.dsp.pitch.PitchDetectionResult;
import be.tarsos.dsp.pitch.PitchDetector;
import be.tarsos.dsp.pitch.Yin;
import boofcv.alg.filter.blur.BlurImageOps;
import boofcv.concurrency.BoofConcurrency;
import boofcv.struct.image.GrayU8;
import com.jhlabs.image.ConvolveFilter;
import com.jhlabs.image.GaussianFilter;
import java.awt.image.Kernel;
import java.util.Random;
import samples.Job;

/** Images and sound. */
final class Media {
  private static final int WIDTH = 640;
  private static final int HEIGHT = 480;
  private static final int SAMPLE_RATE = 44_100;
  private static final int WINDOW = 2048;

  private Media() {}

  static Job boofcvBlur() {
    BoofConcurrency.USE_CONCURRENT = false;
    GrayU8 image = new GrayU8(WIDTH, HEIGHT);
    new Random(1).nextBytes(image.data);
    return () -> BlurImageOps.gaussian(image, null, -1, 7, null).data;
  }

  static Job jhlabsConvolve() {
    int[] pixels = new Random(2).ints(WIDTH * HEIGHT).toArray();
    Kernel kernel = GaussianFilter.makeKernel(5);
    return () -> {
      int[] blurred = new int[pixels.length];
      ConvolveFilter.convolve(kernel, pixels, blurred, WIDTH, HEIGHT, ConvolveFilter.CLAMP_EDGES);
      return blurred;
    };
  }

  static Job tarsosYin() {
    return pitch(new Yin(SAMPLE_RATE, WINDOW));
  }

  static Job tarsosMcLeod() {
    return pitch(new McLeodPitchMethod(SAMPLE_RATE, WINDOW));
  }

  private static Job pitch(PitchDetector detector) {
    Random noise = new Random(3);
    float[] tone = new float[WINDOW];
    for (int i = 0; i < WINDOW; i++) {
      tone[i] =
          (float)
              (StrictMath.sin(2 * Math.PI * 220 * i / SAMPLE_RATE) + 0.1 * noise.nextGaussian());
    }
    return () -> {
      PitchDetectionResult found = detector.getPitch(tone);
      return new float[] {found.getPitch(), found.getProbability()};
    };
  }
}
