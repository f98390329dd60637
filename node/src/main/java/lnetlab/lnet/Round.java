package lnetlab.lnet;

import java.util.ArrayList;
import java.util.List;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.Health;
import lnetlab.lnd.Envelope;
import org.jspecify.annotations.Nullable;

/** One round of discovery of a peer: who waits for it, and what has come in. */
final class Round implements State {
  /** The numbers of the messages that wait, in order. */
  final List<Integer> messages = new ArrayList<>();

  /** Those who asked for it by hand. */
  final List<Buffer> callers = new ArrayList<>();

  /** A reply or a push that is not yet merged. */
  @NotHashed("it is merged within the step in which it arrives")
  @Nullable PingInfo data;

  /** The reply to our ping. The push goes back the way that it came. */
  @Nullable Envelope reply;

  int error;
  Health health = Health.OK;
  boolean queued;
}
