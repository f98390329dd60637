package lnetlab.bench;

import akka.actor.AbstractActor;
import akka.actor.ActorRef;
import akka.actor.ActorSystem;
import akka.actor.Props;
import akka.actor.typed.javadsl.Receive;
import akka.serialization.ByteBufferSerializer;
import akka.serialization.SerializerWithStringManifest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Messages a second through a bare Akka relay. Two pairs of JVMs bounce small messages off each
 * other through a fifth, in batches, with a {@code ByteBufferSerializer}.
 */
public final class Relay extends AbstractActor {
  static final int IN_FLIGHT = 256;
  static final Duration WARM_UP = Duration.ofSeconds(40);
  static final Duration MEASURED = Duration.ofSeconds(20);

  private static final int BATCH = 100;
  private static final int ENDS = 4;
  private static final String SERIALIZER =
      "akka.actor { serializers.frame = \""
          + FrameSerializer.class.getName()
          + "\", serialization-bindings { \""
          + Frame.class.getName()
          + "\" = frame } }";

  private record Frame(byte[] bytes) {}

  /** Writes frames straight into Artery's buffers. */
  public static final class FrameSerializer extends SerializerWithStringManifest
      implements ByteBufferSerializer {
    @Override
    public int identifier() {
      return 17_271;
    }

    @Override
    public String manifest(Object frame) {
      return "";
    }

    @Override
    public void toBinary(Object frame, ByteBuffer out) {
      out.put(toBinary(frame));
    }

    @Override
    public byte[] toBinary(Object frame) {
      return ((Frame) frame).bytes();
    }

    @Override
    public Object fromBinary(ByteBuffer in, String manifest) {
      byte[] bytes = new byte[in.remaining()];
      in.get(bytes);
      return new Frame(bytes);
    }

    @Override
    public Object fromBinary(byte[] bytes, String manifest) {
      return new Frame(bytes);
    }
  }

  private final Consumer<Frame> handler;
  private final List<ActorRef> ends = new ArrayList<>();
  private long started;
  private long messages;

  private Relay(boolean middle) {
    handler = middle ? this::pass : frame -> getSender().tell(frame, getSelf());
  }

  @Override
  public Receive createReceive() {
    return receiveBuilder()
        .match(Frame.class, handler::accept)
        .matchEquals("hello", unused -> welcome())
        .build();
  }

  private void welcome() {
    ends.add(getSender());
    started = System.nanoTime();
    for (int i = 0; ends.size() == ENDS && i < 2 * IN_FLIGHT; i++) {
      ends.get(i % 2 * 2).tell(new Frame(new byte[48 * BATCH]), getSelf());
    }
  }

  private void pass(Frame frame) {
    ends.get(ends.indexOf(getSender()) ^ 1).tell(frame, getSelf());
    long elapsed = System.nanoTime() - started;
    messages += elapsed > WARM_UP.toNanos() ? BATCH : 0;
    if (elapsed > WARM_UP.plus(MEASURED).toNanos()) {
      System.out.println(messages / MEASURED.toSeconds());
      Runtime.getRuntime().halt(0);
    }
  }

  public static void main(String[] args) throws IOException {
    boolean middle = args.length == 0;
    int port = middle ? Peers.freePort() : 0;
    ActorSystem system = ActorSystem.create("peer", Peers.config("remote", port, SERIALIZER));
    ActorRef self = system.actorOf(Props.create(Relay.class, () -> new Relay(middle)), "relay");
    for (int i = 0; middle && i < ENDS; i++) {
      Peers.start(Relay.class, port);
    }
    if (!middle) {
      system.actorSelection("akka://peer@127.0.0.1:" + args[0] + "/user/relay").tell("hello", self);
      Peers.liveAsLongAsParent();
    }
  }
}
