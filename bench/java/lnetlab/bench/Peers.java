package lnetlab.bench;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import lnetlab.engine.cluster.actor.Logging;

/** Starts plain Akka JVMs on loopback, which end when the one that started them does. */
final class Peers {
  private Peers() {}

  static Config config(String provider, int port, String more) {
    Logging.sendTo(OutputStream.nullOutputStream());
    return ConfigFactory.parseString(
            "akka { loglevel = OFF, stdout-loglevel = OFF, actor.provider = "
                + provider
                + ", remote.artery.canonical { hostname = \"127.0.0.1\", port = "
                + port
                + " } }\n"
                + more)
        .withFallback(ConfigFactory.load());
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  static Process start(Class<?> main, Object... args) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/java",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    for (Object arg : args) {
      command.add(arg.toString());
    }
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> process.destroyForcibly().onExit().join()));
    return process;
  }

  static void liveAsLongAsParent() throws IOException {
    System.in.transferTo(OutputStream.nullOutputStream());
    Runtime.getRuntime().halt(0);
  }
}
