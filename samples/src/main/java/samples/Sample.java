package samples;

import java.util.Locale;
import java.util.function.Function;
import samples.nests.BoxBlur;
import samples.nests.ChainedProduct;
import samples.nests.Cholesky;
import samples.nests.ColumnFilter;
import samples.nests.ConvolutionLayer;
import samples.nests.Elimination;
import samples.nests.GramSchmidt;
import samples.nests.HeatCube;
import samples.nests.Knapsack;
import samples.nests.Labels;
import samples.nests.LocalAlignment;
import samples.nests.MaxPool;
import samples.nests.PairwiseDistances;
import samples.nests.Transpose;
import samples.nests.TriangularSolve;
import samples.nests.WalkCounts;
import samples.programs.ConjugateGradient;
import samples.programs.EdgeDetector;
import samples.programs.Textbook;
import samples.programs.WordCount;
import samples.scans.Adler32;
import samples.scans.AlphaBlend;
import samples.scans.AsciiPrefix;
import samples.scans.BitSetDifference;
import samples.scans.DeltaDecode;
import samples.scans.DeltaEncode;
import samples.scans.FloatToPcm;
import samples.scans.HexDecode;
import samples.scans.HexEncode;
import samples.scans.InterleaveStereo;
import samples.scans.InternetChecksum;
import samples.scans.ReverseBytes;
import samples.scans.SelectionBitmap;
import samples.scans.StripSpaces;
import samples.scans.Threshold;
import samples.scans.UnmaskFrame;
import samples.scans.Utf8Length;
import samples.scans.ValueRange;
import samples.scans.Waveform;
import samples.scans.YuvToRgb;

/** The catalogue of jobs. */
public enum Sample {
  // Programs.
  CONJUGATE_GRADIENT(ConjugateGradient::new),
  EDGE_DETECTOR(EdgeDetector::new),
  WORD_COUNT(WordCount::new),
  TEXTBOOK(Textbook::new),

  // Nests.
  CHOLESKY(Cholesky::new),
  TRIANGULAR_SOLVE(TriangularSolve::new),
  GRAM_SCHMIDT(GramSchmidt::new),
  HEAT_CUBE(HeatCube::new),
  MAX_POOL(MaxPool::new),
  CONVOLUTION_LAYER(ConvolutionLayer::new),
  PAIRWISE_DISTANCES(PairwiseDistances::new),
  LOCAL_ALIGNMENT(LocalAlignment::new),
  KNAPSACK(Knapsack::new),
  TRANSPOSE(Transpose::new),
  CHAINED_PRODUCT(ChainedProduct::new),
  WALK_COUNTS(WalkCounts::new),
  ELIMINATION(Elimination::new),
  BOX_BLUR(BoxBlur::new),
  COLUMN_FILTER(ColumnFilter::new),
  LABELS(Labels::new),

  // Scans.
  ADLER32(Adler32::new),
  INTERNET_CHECKSUM(InternetChecksum::new),
  HEX_ENCODE(HexEncode::new),
  HEX_DECODE(HexDecode::new),
  ASCII_PREFIX(AsciiPrefix::new),
  UTF8_LENGTH(Utf8Length::new),
  YUV_TO_RGB(YuvToRgb::new),
  ALPHA_BLEND(AlphaBlend::new),
  DELTA_ENCODE(DeltaEncode::new),
  DELTA_DECODE(DeltaDecode::new),
  BIT_SET_DIFFERENCE(BitSetDifference::new),
  THRESHOLD(Threshold::new),
  FLOAT_TO_PCM(FloatToPcm::new),
  VALUE_RANGE(ValueRange::new),
  REVERSE_BYTES(ReverseBytes::new),
  INTERLEAVE_STEREO(InterleaveStereo::new),
  UNMASK_FRAME(UnmaskFrame::new),
  STRIP_SPACES(StripSpaces::new),
  SELECTION_BITMAP(SelectionBitmap::new),
  WAVEFORM(Waveform::new);

  private final Function<Size, Job> factory;

  Sample(Function<Size, Job> factory) {
    this.factory = factory;
  }

  /** Makes the job and its input. */
  public Job prepare(Size size) {
    return factory.apply(size);
  }

  /** The name in lower case, as tables print it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
