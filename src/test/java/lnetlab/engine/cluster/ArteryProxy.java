package lnetlab.engine.cluster;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import lnetlab.fabric.actor.Systems;

/** Stands before one actor system on loopback, and has a rule decide the fate of each frame. */
final class ArteryProxy implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  /** A connection begins with "AKKA" and the number of its stream. */
  private static final int PREAMBLE = 5;

  /** One message of Artery's, with its length in front. */
  record Frame(byte[] bytes) {
    boolean mentions(String text) {
      return new String(bytes, StandardCharsets.ISO_8859_1).contains(text);
    }
  }

  /** Each connection has a rule of its own. */
  interface Rule {
    /** The frames to pass on in this one's place. */
    List<Frame> apply(Frame frame) throws Reset;
  }

  /** Makes the proxy reset the connection. */
  static final class Reset extends IOException {
    private static final long serialVersionUID = 1;
  }

  private final ServerSocket listener;
  private final int target;
  private final List<Socket> accepted = new CopyOnWriteArrayList<>();

  ArteryProxy(Supplier<Rule> rules) {
    try (ServerSocket free = new ServerSocket(0, 1, LOOPBACK)) {
      listener = new ServerSocket(0, 50, LOOPBACK);
      target = free.getLocalPort();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    inBackground(() -> accept(rules));
  }

  /** Has an actor system listen behind this proxy, and give out the proxy's port as its own. */
  Config settings() {
    return ConfigFactory.parseMap(Map.of("akka.remote.artery.bind.port", target))
        .withFallback(Systems.listeningOn(LOOPBACK.getHostAddress(), listener.getLocalPort()));
  }

  private void accept(Supplier<Rule> rules) {
    try {
      while (true) {
        Socket from = listener.accept();
        accepted.add(from);
        inBackground(() -> relay(from, rules.get()));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  /** Artery sends one way on a connection, and answers on another. */
  private void relay(Socket from, Rule rule) {
    try (from;
        Socket to = new Socket(LOOPBACK, target)) {
      from.setSoLinger(true, 0);
      to.setSoLinger(true, 0);
      to.setTcpNoDelay(true);
      DataInputStream in = new DataInputStream(from.getInputStream());
      to.getOutputStream().write(in.readNBytes(PREAMBLE));
      while (true) {
        int length = Integer.reverseBytes(in.readInt());
        ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + length);
        frame.order(ByteOrder.LITTLE_ENDIAN).putInt(length);
        in.readFully(frame.array(), Integer.BYTES, length);
        for (Frame passed : rule.apply(new Frame(frame.array()))) {
          to.getOutputStream().write(passed.bytes());
        }
      }
    } catch (IOException ended) {
      // With no time to linger, closing has reset both sides.
    }
  }

  private static void inBackground(Runnable task) {
    Thread thread = new Thread(task, "artery-proxy");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() {
    try {
      listener.close();
      for (Socket socket : accepted) {
        socket.close();
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
