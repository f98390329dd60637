package lnetlab.engine.live.api;

import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import lnetlab.engine.live.Status;

/** A status as Prometheus metrics. */
final class Metrics {
  static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

  private Metrics() {}

  static byte[] of(Status status) throws IOException {
    PrometheusRegistry registry = new PrometheusRegistry();
    status
        .counters()
        .forEach(
            (key, count) ->
                CounterWithCallback.builder()
                    // Prometheus keeps the ending _created for itself.
                    .name("lnetlab_" + key.replaceFirst("^peers_(.*)", "$1_peers"))
                    .help("The result's counter " + key + ", so far.")
                    .callback(counter -> counter.call((double) count))
                    .register(registry));
    gauge(registry, "virtual_seconds", "The virtual time.", status.virtualSeconds().doubleValue());
    gauge(registry, "speed", "Virtual seconds in a second of the wall clock.", status.speed());
    gauge(
        registry, "lag_seconds", "How far the run is behind the wall clock.", status.lagSeconds());
    gauge(
        registry,
        "active_faults",
        "Faults that are active now.",
        (double) status.faults().stream().filter(Status.FaultState::active).count());
    GaugeWithCallback.builder()
        .name("lnetlab_node_up")
        .help("Whether the node has power.")
        .labelNames("node")
        .callback(
            gauge -> status.nodes().forEach(node -> gauge.call(node.on() ? 1 : 0, node.name())))
        .register(registry);
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create().write(text, registry.scrape());
    return text.toByteArray();
  }

  private static void gauge(PrometheusRegistry registry, String name, String help, double value) {
    GaugeWithCallback.builder()
        .name("lnetlab_" + name)
        .help(help)
        .callback(gauge -> gauge.call(value))
        .register(registry);
  }
}
