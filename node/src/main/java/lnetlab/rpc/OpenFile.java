package lnetlab.rpc;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import org.jspecify.annotations.Nullable;

/**
 * What a client has of one file besides its requests: a lock, dirty data, and the jobs that wait
 * for them.
 */
final class OpenFile implements State {
  /** A buffered write that has returned. They are numbered from 1. */
  record Dirty(Job job, long serial, @PointInTime long since) {}

  /** An fsync, which waits for the writes up to this number. */
  record Sync(Job job, long upTo) {}

  final int number;
  Rpc.@Nullable Lock lock;

  /** Whether an enqueue or a cancel is under way. */
  boolean asking;

  /** Whether the lock must be given up. */
  boolean revoked;

  int readers;
  final ArrayDeque<Job> waiting = new ArrayDeque<>(0);
  final ArrayDeque<Dirty> unsent = new ArrayDeque<>(0);
  long unsentBytes;

  /** By block. */
  final Map<Integer, Dirty> inFlight = new TreeMap<>();

  final List<Sync> syncs = new ArrayList<>(0);
  long written;

  /** The writes up to this number are to be sent. */
  long flushed;

  /** Whether data was discarded, which the next fsync reports. */
  boolean failed;

  OpenFile(int number) {
    this.number = number;
  }

  boolean isDirty(int block) {
    return inFlight.containsKey(block)
        || unsent.stream().anyMatch(each -> each.job().extent().block() == block);
  }

  boolean isCleanUpTo(long serial) {
    return (unsent.isEmpty() || unsent.element().serial() > serial)
        && inFlight.values().stream().allMatch(each -> each.serial() > serial);
  }

  boolean isBusy() {
    return !isCleanUpTo(written) || !waiting.isEmpty();
  }
}
