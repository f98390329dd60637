package lnetlab.engine.run;

import java.util.Map;
import java.util.TreeMap;
import lnetlab.app.files.FileFact;
import lnetlab.app.files.StoreAnswer;
import lnetlab.core.address.OpId;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import lnetlab.core.time.Event;
import lnetlab.core.time.Hold;

/** The blocks that file servers share. It outlives them all. */
final class ObjectStore implements State {
  private static final long FIRST_ORDER = 1L << 40;

  private final Map<Long, OpId> blocks;

  @NotHashed("only the order of pending events matters")
  private long answers;

  ObjectStore() {
    blocks = new TreeMap<>();
  }

  Event store(FileFact.BlockStored stored, int server, long doneAt) {
    blocks.put(key(stored.file(), stored.block()), stored.owner());
    return answer(server, doneAt, new StoreAnswer(stored.request(), stored.owner()));
  }

  Event load(FileFact.BlockRequested wanted, int server, long doneAt) {
    return answer(
        server,
        doneAt,
        new StoreAnswer(
            wanted.request(), blocks.getOrDefault(key(wanted.file(), wanted.block()), OpId.NONE)));
  }

  private Event answer(int server, long time, StoreAnswer answer) {
    return Event.onNode(server, time, FIRST_ORDER + answers++, Hold.NONE, answer);
  }

  private static long key(int file, int block) {
    return (long) file << 32 | block;
  }
}
