package lnetlab.fabric.actor;

import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorRefResolver;
import akka.actor.typed.javadsl.ActorContext;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import lnetlab.wire.Control;
import lnetlab.wire.RecordCodec;
import lnetlab.wire.JvmMessage;
import org.jspecify.annotations.Nullable;

/**
 * One actor's messages to and from other JVMs. Artery silently drops a frame that is too large, or
 * that finds its queue full. So this splits messages, limits the frames in flight, numbers them,
 * and fails at a gap.
 *
 * <p>An address is an actor's path, a space, and a word that tells one JVM from a later one on the
 * same port.
 */
public final class Post {
  private static final int FRAME_BYTES = 128 << 10;
  private static final int MOST_IN_FLIGHT = 64;
  private static final int CREDIT_EVERY = 32;

  private static final class Channel {
    final ActorRef<Frame> actor;
    final ArrayDeque<Frame> unsent = new ArrayDeque<>();
    ByteArrayOutputStream partial = new ByteArrayOutputStream();
    long numbered;
    long credited;
    long received;

    Channel(ActorRef<Frame> actor) {
      this.actor = actor;
    }
  }

  private final ActorRefResolver resolver;
  private final String address;
  private final Map<String, Channel> channels = new HashMap<>();

  public Post(ActorContext<Signal> context) {
    resolver = ActorRefResolver.get(context.getSystem());
    address =
        pathAt(context.getSystem().address().toString())
            + " "
            + Long.toHexString(new SplittableRandom().nextLong());
  }

  /** The path of the top actor in the system with this Akka address. */
  public static String pathAt(String system) {
    return system + "/user";
  }

  /** The Akka address of the system that an address lies in. */
  public static String systemOf(String address) {
    return address.substring(0, address.lastIndexOf("/user"));
  }

  public void send(String to, JvmMessage message) {
    Channel channel = channelTo(to);
    byte[] bytes = RecordCodec.encode(message);
    if (message instanceof Control.Hello
        || message instanceof Control.Failure
        || message instanceof Control.Halt) {
      channel.actor.tell(new Frame(address, Frame.Kind.LOOSE, 0, bytes));
      return;
    }
    for (int start = 0; start < bytes.length; start += FRAME_BYTES) {
      int end = Math.min(bytes.length, start + FRAME_BYTES);
      channel.unsent.add(
          new Frame(
              address,
              end == bytes.length ? Frame.Kind.LAST : Frame.Kind.MORE,
              channel.numbered++,
              end - start == bytes.length ? bytes : Arrays.copyOfRange(bytes, start, end)));
    }
    flush(channel);
  }

  /** Takes a frame, and gives the message that it completes, if any. */
  public @Nullable JvmMessage receive(Frame frame) {
    if (frame.kind() == Frame.Kind.LOOSE) {
      return RecordCodec.decode(frame.bytes());
    }
    Channel channel = channelTo(frame.from());
    if (frame.kind() == Frame.Kind.CREDIT) {
      channel.credited = frame.number();
      flush(channel);
      return null;
    }
    if (frame.number() != channel.received) {
      throw new IllegalStateException(
          "frame " + channel.received + " from " + systemOf(frame.from()) + " was lost on the way");
    }
    if (++channel.received % CREDIT_EVERY == 0) {
      channel.actor.tell(new Frame(address, Frame.Kind.CREDIT, channel.received, new byte[0]));
    }
    if (frame.kind() == Frame.Kind.LAST && channel.partial.size() == 0) {
      return RecordCodec.decode(frame.bytes());
    }
    channel.partial.writeBytes(frame.bytes());
    if (frame.kind() == Frame.Kind.MORE) {
      return null;
    }
    byte[] whole = channel.partial.toByteArray();
    channel.partial = new ByteArrayOutputStream();
    return RecordCodec.decode(whole);
  }

  private void flush(Channel channel) {
    while (!channel.unsent.isEmpty()
        && channel.unsent.element().number() < channel.credited + MOST_IN_FLIGHT) {
      channel.actor.tell(channel.unsent.remove());
    }
  }

  private Channel channelTo(String to) {
    return channels.computeIfAbsent(
        to, unused -> new Channel(resolver.resolveActorRef(pathAt(systemOf(to)))));
  }
}
