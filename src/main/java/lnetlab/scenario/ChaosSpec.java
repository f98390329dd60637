package lnetlab.scenario;

import java.util.List;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.scenario.fault.FaultKind;
import lnetlab.scenario.spec.Key;
import lnetlab.scenario.spec.Scalar;
import org.jspecify.annotations.Nullable;

/** {@code chaos}: the faults that a file leaves to chance. */
public record ChaosSpec(
    @Key(called = "kind of fault", ifEmpty = "it is empty; name some, or leave the key out for all")
        List<FaultKind> kinds,
    @Key(most = ChaosSpec.MAX_FAULTS) @Nullable Integer maxFaults,
    @Key(as = Scalar.NODE) List<String> nodes,
    @Key(as = Scalar.DURATION) @Nullable Long at,
    @Key(as = Scalar.DURATION) @Nullable Long until,
    @Key(as = Scalar.RATE) @Nullable String rate,
    @Key(as = Scalar.POSITIVE_DURATION) @Nullable Long maxDelay) {
  static final int MAX_FAULTS = FaultInfo.MAX_FAULTS / 2;
}
