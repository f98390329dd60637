package lnetlab.result;

import java.math.BigDecimal;

/**
 * How long operations took from their start to their end, failed ones included, in seconds. The
 * percentiles have three digits, and the maximum is exact. All are 0 if no operation ended.
 */
public record Latency(BigDecimal p50, BigDecimal p99, BigDecimal max) {}
