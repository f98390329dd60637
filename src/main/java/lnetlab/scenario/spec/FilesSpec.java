package lnetlab.scenario.spec;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import lnetlab.core.time.Time;
import lnetlab.rpc.FileParameter;
import org.jspecify.annotations.Nullable;

/** {@code files}: Lustre's parameters for file I/O, and what the model assumes of the servers. */
public record FilesSpec(
    @Key(as = Scalar.NODE, help = "The node whose traffic makes servers look for dead clients.")
        List<String> mds,
    @Key(help = "A mismatch makes the client resend.") @Nullable Boolean checksums,
    @Key(as = Scalar.POSITIVE_DURATION) @Nullable Long timeout,
    @Key(most = FileParameter.MOST, help = "Another name for resend_count.")
        @Nullable Integer resends,
    @Key(most = FileParameter.MOST) @Nullable Integer resendCount,
    @Key(as = Scalar.DURATION) @Nullable Long atMin,
    @Key(as = Scalar.POSITIVE_DURATION) @Nullable Long atMax,
    @Key(as = Scalar.POSITIVE_DURATION) @Nullable Long atHistory,
    @Key(as = Scalar.DURATION) @Nullable Long atExtra,
    @Key(as = Scalar.DURATION) @Nullable Long atEarlyMargin,
    @Key(as = Scalar.POSITIVE_DURATION) @Nullable Long bulkTimeout,
    @Key(as = Scalar.DURATION) @Nullable Long ldlmEnqueueMin,
    @Key(least = 1, most = 256) @Nullable Integer maxRpcsInFlight,
    @Key(least = 1, most = FileParameter.MOST) @Nullable Integer maxPagesPerRpc,
    @Key(most = FileParameter.MOST) @Nullable Integer maxDirtyMb,
    @Key(as = Scalar.DURATION) @Nullable Long idleTimeout,
    @Key(as = Scalar.POSITIVE_DURATION) @Nullable Long recoveryTimeSoft,
    @Key(as = Scalar.POSITIVE_DURATION) @Nullable Long recoveryTimeHard,
    @Key(help = "Whether an MGS tells clients where a target has been mounted.")
        @Nullable Boolean imperativeRecovery,
    @Key(as = Scalar.DURATION) @Nullable Long diskDelay,
    @Key(
            as = Scalar.POSITIVE_DURATION,
            help = "How long after a server has lost its power a partner mounts its target.")
        @Nullable Long failoverDelay,
    @Key(as = Scalar.NODE, help = "Servers that take over each other's targets, two by two.")
        List<List<String>> failoverPairs) {
  /** With these values, in the units that Lustre takes. */
  public static FilesSpec of(
      Map<FileParameter, Integer> values, List<String> mds, List<List<String>> failoverPairs) {
    Function<FileParameter, @Nullable Long> time =
        each -> values.containsKey(each) ? values.get(each) * Time.SECOND : null;
    Function<FileParameter, @Nullable Long> given =
        each -> values.getOrDefault(each, 0) == 0 ? null : time.apply(each);
    Integer checksums = values.get(FileParameter.CHECKSUMS);
    return new FilesSpec(
        mds,
        checksums == null ? null : checksums != 0,
        time.apply(FileParameter.TIMEOUT),
        null,
        values.get(FileParameter.RESEND_COUNT),
        time.apply(FileParameter.AT_MIN),
        time.apply(FileParameter.AT_MAX),
        time.apply(FileParameter.AT_HISTORY),
        time.apply(FileParameter.AT_EXTRA),
        time.apply(FileParameter.AT_EARLY_MARGIN),
        time.apply(FileParameter.BULK_TIMEOUT),
        time.apply(FileParameter.LDLM_ENQUEUE_MIN),
        values.get(FileParameter.MAX_RPCS_IN_FLIGHT),
        values.get(FileParameter.MAX_PAGES_PER_RPC),
        values.get(FileParameter.MAX_DIRTY_MB),
        time.apply(FileParameter.IDLE_TIMEOUT),
        given.apply(FileParameter.RECOVERY_TIME_SOFT),
        given.apply(FileParameter.RECOVERY_TIME_HARD),
        null,
        null,
        null,
        failoverPairs);
  }

  public long diskDelayOrUsual() {
    return requireNonNullElse(diskDelay, 100 * Time.MICROSECOND);
  }

  public long failoverDelayOrUsual() {
    return requireNonNullElse(failoverDelay, 60 * Time.SECOND);
  }

  /** What it gives for a parameter: a flag, a count, or a time in nanoseconds. */
  public @Nullable Object valueOf(FileParameter parameter) {
    return switch (parameter) {
      case TIMEOUT -> timeout;
      case AT_MIN -> atMin;
      case AT_MAX -> atMax;
      case AT_HISTORY -> atHistory;
      case AT_EXTRA -> atExtra;
      case AT_EARLY_MARGIN -> atEarlyMargin;
      case BULK_TIMEOUT -> bulkTimeout;
      case LDLM_ENQUEUE_MIN -> ldlmEnqueueMin;
      case MAX_RPCS_IN_FLIGHT -> maxRpcsInFlight;
      case MAX_PAGES_PER_RPC -> maxPagesPerRpc;
      case MAX_DIRTY_MB -> maxDirtyMb;
      case IDLE_TIMEOUT -> idleTimeout;
      case CHECKSUMS -> checksums;
      case RESEND_COUNT -> resendCount != null ? resendCount : resends;
      case RECOVERY_TIME_SOFT -> recoveryTimeSoft;
      case RECOVERY_TIME_HARD -> recoveryTimeHard;
      case IMPERATIVE_RECOVERY -> imperativeRecovery;
    };
  }
}
