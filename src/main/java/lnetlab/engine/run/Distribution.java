package lnetlab.engine.run;

import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.zip.DataFormatException;
import lnetlab.core.time.Time;
import lnetlab.result.Latency;
import org.HdrHistogram.Histogram;

/** Many values in bounded memory: their percentiles to three digits, and their exact extremes. */
public final class Distribution {
  private static final int DIGITS = 3;

  /** A distribution as a file holds it. */
  public record Packed(long min, long max, String histogram) {}

  private final Histogram histogram = new Histogram(DIGITS);
  private long min = Long.MAX_VALUE;
  private long max;

  public void add(long value) {
    histogram.recordValue(value);
    min = Math.min(min, value);
    max = Math.max(max, value);
  }

  public void add(Distribution other) {
    add(other.min, other.max, other.histogram);
  }

  /** Throws {@link IllegalArgumentException} if it is damaged. */
  public void add(Packed packed) {
    try {
      ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(packed.histogram()));
      add(packed.min(), packed.max(), Histogram.decodeFromCompressedByteBuffer(bytes, 0));
    } catch (DataFormatException | BufferUnderflowException damaged) {
      throw new IllegalArgumentException("a histogram is damaged", damaged);
    }
  }

  private void add(long least, long most, Histogram values) {
    histogram.add(values);
    min = Math.min(min, least);
    max = Math.max(max, most);
  }

  public Packed pack() {
    ByteBuffer buffer = ByteBuffer.allocate(histogram.getNeededByteBufferCapacity());
    byte[] bytes = new byte[histogram.encodeIntoCompressedByteBuffer(buffer)];
    buffer.get(0, bytes);
    return new Packed(min, max, Base64.getEncoder().encodeToString(bytes));
  }

  public long max() {
    return max;
  }

  /** The value at a percentile from 0 to 100, or 0 if there are none. */
  public long at(double percentile) {
    long value = histogram.getValueAtPercentile(percentile);
    if (histogram.getTotalCount() == 0 || (percentile > 0 && value >= max)) {
      return max;
    }
    if (percentile == 0 || histogram.valuesAreEquivalent(value, min)) {
      return min;
    }
    BigDecimal middle = BigDecimal.valueOf(histogram.medianEquivalentValue(value));
    return Math.max(min, Math.min(max, middle.round(new MathContext(DIGITS)).longValue()));
  }

  /** For values that are latencies. */
  public Latency asLatency() {
    return new Latency(Time.seconds(at(50)), Time.seconds(at(99)), Time.seconds(max));
  }
}
