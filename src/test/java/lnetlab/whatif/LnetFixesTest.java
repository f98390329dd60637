package lnetlab.whatif;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.lnet.LnetFact;
import lnetlab.lnet.LnetFix;
import lnetlab.result.Counter;
import lnetlab.testing.Lab;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each of LNet's fixes, switched alone in its catalogue scenario, removes its own symptom. */
class LnetFixesTest {
  private static Lab scenarioOf(LnetFix fix) {
    return Lab.file("sites/" + fix.origin().ticket().toLowerCase(Locale.ROOT) + "-" + fix);
  }

  private static <F> Predicate<Lab.Run> any(Class<F> type, Predicate<F> test) {
    return run -> run.facts(type).stream().anyMatch(test);
  }

  private static Predicate<Lab.Run> ends(String end) {
    return run -> run.ends().contains(end);
  }

  private static Predicate<Lab.Run> drops(LnetFact.Reason reason) {
    return any(LnetFact.Dropped.class, dropped -> dropped.reason() == reason);
  }

  private static long sendsTo(String nid, long second, Lab.Run run) {
    return run.history().stream()
        .filter(
            entry ->
                entry.time() >= second * Time.SECOND
                    && entry.fact() instanceof LnetFact.Dispatched sent
                    && sent.hop().equals(Nid.parse(nid)))
        .count();
  }

  /** The signs that a run has the bug. With the fix, none is left. */
  private static List<Predicate<Lab.Run>> symptomsWithout(LnetFix fix) {
    Predicate<Lab.Run> failures = run -> run.result().totals().failed() > 0;
    Predicate<Lab.Run> routeDown = any(LnetFact.RouteChanged.class, route -> !route.up());
    Predicate<Lab.Run> noRoute = any(LnetFact.NoPath.class, LnetFact.NoPath::hasRoutes);
    return switch (fix) {
      case DROP_PAST_DEADLINE ->
          List.of(ends("queued=0/right"), drops(LnetFact.Reason.PAST_DEADLINE).negate());
      case MATCH_ANY_PEER_NID ->
          List.of(
              ends("reply=-110/untouched"), any(LnetFact.Unmatched.class, each -> true), failures);
      case USE_FATAL_NI -> List.of(ends("during=-113/untouched"), failures);
      case PUSH_LINK_STATE -> List.of(run -> sendsTo("10.0.0.2@tcp", 10, run) > 0, failures);
      case DOWN_LOCKED_PRIMARY ->
          List.of(
              run -> sendsTo("10.0.0.2@o2ib", 10, run) > 0,
              any(LnetFact.NidKept.class, kept -> !kept.adding()),
              failures);
      case KEEP_PEER_ON_NET_DELETE ->
          List.of(
              ends("after=-113/untouched"),
              any(LnetFact.NoPath.class, none -> !none.hasRoutes()),
              failures);
      case FORWARD_TO_QUIET_PEER -> List.of(drops(LnetFact.Reason.PEER_NOT_ALIVE), failures);
      case FORWARD_PAST_DEADLINE ->
          List.of(drops(LnetFact.Reason.PAST_DEADLINE), ends("queued=0/right").negate());
      case NOTIFY_SETS_STATUS ->
          List.of(
              drops(LnetFact.Reason.PEER_NOT_ALIVE).negate(),
              run -> run.result().count(Counter.RPC_TIMEOUTS) > 0);
      case ROUTE_IGNORES_HEALTH -> List.of(routeDown, noRoute, ends("next=0/right").negate());
      case FORWARD_TO_HEALTHIER_NI ->
          List.of(
              run -> sendsTo("10.0.2.1@tcp2", 13, run) > 0,
              run -> run.result().totals().failed() > 1);
      case ROUTE_SURVIVES_LOCAL_NI ->
          List.of(routeDown, noRoute, ends("good-rail=0/right").negate());
      default -> throw new AssertionError(fix + " has a scenario, but no symptom");
    };
  }

  /** {@link ReleaseRowsTest} has the others. */
  static Stream<LnetFix> inTheCatalogue() {
    return Stream.of(LnetFix.values())
        .filter(
            fix ->
                Lab.catalogue().stream()
                    .anyMatch(file -> file.toString().endsWith("-" + fix + ".yaml")));
  }

  @ParameterizedTest
  @MethodSource("inTheCatalogue")
  void theSwitchAloneDecides(LnetFix fix) {
    Lab.Run without = scenarioOf(fix).without(fix).run();
    Lab.Run with = scenarioOf(fix).with(fix).run();

    assertThat(symptomsWithout(fix))
        .extracting(symptom -> symptom.test(without))
        .containsOnly(true);
    assertThat(symptomsWithout(fix)).extracting(symptom -> symptom.test(with)).containsOnly(false);
    assertThat(with.result().violations()).isEmpty();
  }
}
