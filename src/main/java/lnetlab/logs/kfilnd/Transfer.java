package lnetlab.logs.kfilnd;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import java.util.stream.Stream;
import lnetlab.core.address.Nid;
import org.jspecify.annotations.Nullable;

/**
 * Both sides of one bulk transfer. The log may lack either.
 *
 * @param landedIn the initiator's transaction whose receive the answer used up, if any did
 */
public record Transfer(
    @Nullable LoggedTn request, @Nullable LoggedTn answer, @Nullable LoggedTn landedIn) {
  /** The initiator's side if the log has it, and else the target's. */
  LoggedTn either() {
    return request != null ? request : requireNonNull(answer);
  }

  Stream<LoggedTn> sides() {
    return Stream.of(request, answer).filter(Objects::nonNull);
  }

  Nid initiator() {
    return request != null ? request.local : requireNonNull(either().peer);
  }

  Nid target() {
    return request != null ? requireNonNull(request.peer) : either().local;
  }
}
