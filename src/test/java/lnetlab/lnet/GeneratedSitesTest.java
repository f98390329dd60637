package lnetlab.lnet;

import static org.assertj.core.api.Assertions.assertThat;

import lnetlab.result.Result;
import lnetlab.testing.GeneratedSite;
import lnetlab.testing.Lab;
import org.junit.jupiter.api.Test;

class GeneratedSitesTest {
  @Test
  void twoThousandSitesWithNoFaultsEndSafeWithEveryOperationSuccessful() {
    for (long seed = 0; seed < 2_000; seed++) {
      String yaml = GeneratedSite.yaml(seed);
      Lab lab = Lab.of(yaml);
      Result result = lab.result();
      assertThat(result.violations()).as(yaml).isEmpty();
      assertThat(result.totals().succeeded()).as(yaml).isEqualTo(lab.scenario().ops().total());
    }
  }
}
