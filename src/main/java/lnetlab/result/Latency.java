package lnetlab.result;

import java.math.BigDecimal;

/**
 * How long operations took from their start to their end, in seconds. Failed ones are included, and
 * one that never ended counts with its age. The percentiles have three digits, and the maximum is
 * exact. All are 0 if no operation started.
 */
public record Latency(BigDecimal p50, BigDecimal p99, BigDecimal max) {}
