package lnetlab.cli;

import java.nio.file.Path;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import lnetlab.engine.cluster.LocalCluster;
import lnetlab.engine.cluster.Probes;
import lnetlab.engine.cluster.actor.Certificates;
import lnetlab.engine.cluster.actor.HostPort;
import lnetlab.engine.cluster.actor.Network;
import lnetlab.io.BadInput;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The options of the commands whose JVM takes part in a cluster that spans hosts. */
final class NetworkOptions {
  /** Reads {@code HOST[:PORT]}. */
  static final class Address implements CommandLine.ITypeConverter<HostPort> {
    @Override
    public HostPort convert(String text) {
      try {
        return HostPort.parse(text);
      } catch (IllegalArgumentException bad) {
        throw new CommandLine.TypeConversionException(bad.getMessage());
      }
    }
  }

  static final HostPort LOOPBACK = new HostPort("127.0.0.1", 0);

  /** JVMs probe each other every second, so less than this would blame healthy ones. */
  private static final Duration LEAST_PATIENCE = Duration.ofSeconds(2);

  @Option(
      names = "--listen",
      paramLabel = "HOST[:PORT]",
      converter = Address.class,
      description = "Where the cluster's other JVMs reach this one.")
  private @Nullable HostPort listen;

  @Option(
      names = "--bind",
      paramLabel = "HOST",
      converter = Address.class,
      description = "The address to bind, if it is not that of --listen.")
  private @Nullable HostPort bind;

  @Option(
      names = "--tls",
      paramLabel = "DIR",
      description = "Uses mutual TLS, with ca.crt, tls.crt and tls.key from this folder.")
  private @Nullable Path tls;

  @Option(names = "--insecure", description = "Allows listening beyond loopback without TLS.")
  private boolean insecure;

  @Option(
      names = "--probes",
      paramLabel = "HOST:PORT",
      converter = Address.class,
      description = "Answers /alive and /ready there, in plain HTTP.")
  private @Nullable HostPort probes;

  @Option(
      names = "--patience",
      paramLabel = "DURATION",
      description =
          "How long another JVM may be silent. It may take ten times that to start. Default: 30s, or more if many local JVMs share a core.")
  private @Nullable Duration patience;

  boolean listens() {
    return listen != null;
  }

  /** Where to listen, once it is clear that this is allowed and can work. */
  Network network() {
    HostPort address = listen == null ? LOOPBACK : listen;
    if (address.host().matches("0\\.0\\.0\\.0|\\[[0:]+]")) {
      throw new BadInput(
          "--listen must be an address that others can reach; give "
              + address.host()
              + " to --bind");
    }
    if (bind != null && bind.port() != 0) {
      throw new BadInput("--bind takes only a host; the port is that of --listen");
    }
    Network network = new Network(address, bind == null ? address.host() : bind.host(), tls);
    checkUsable(network.bound());
    return network;
  }

  /** As {@link #network}, with a port that the others can be told in advance. */
  Network conductorNetwork() {
    if (listen == null || listen.port() == 0) {
      throw new BadInput("the conductor needs --listen HOST:PORT, as in --listen 10.0.0.5:25520");
    }
    return network();
  }

  void checkUsable(HostPort address) {
    address.checkProtected(certificates() != null, insecure);
    address.checkFree();
  }

  @Nullable SSLContext certificates() {
    return tls == null ? null : Certificates.load(tls);
  }

  Probes openProbes() {
    return new Probes(probes);
  }

  Duration patience() {
    return patienceOr(LocalCluster.USUAL_PATIENCE);
  }

  Duration patienceOr(Duration usual) {
    if (patience == null) {
      return usual;
    }
    if (patience.compareTo(LEAST_PATIENCE) < 0) {
      throw new BadInput("--patience must be at least 2s");
    }
    return patience;
  }
}
