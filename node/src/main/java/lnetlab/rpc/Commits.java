package lnetlab.rpc;

import static java.util.Objects.requireNonNull;

import lnetlab.core.address.OpId;
import lnetlab.core.time.Time;

/**
 * A target's journal. What is in it is lost with the server, and only the clients' replay brings it
 * back.
 */
record Commits(RpcLayer layer, StorageTarget target) {
  private static final long INTERVAL = 5 * Time.SECOND;

  /**
   * A write that fails its checksum is stored all the same. The client finds out from the reply.
   */
  void write(ServedRequest request) {
    Rpc rpc = request.rpc;
    Rpc.Extent extent = rpc.extent();
    BulkData data = requireNonNull(request.data);
    boolean vouched = rpc.checksum() == 0 || rpc.checksum() == data.checksum();
    if (!vouched) {
      layer.note(
          new FileFact.ChecksumFailed(
              target.id,
              request.op(),
              request.came.peer(),
              extent.file(),
              extent.block(),
              extent.size(),
              rpc.checksum(),
              data.checksum()));
    }
    target.lastTransno = rpc.replay() == null ? target.lastTransno + 1 : rpc.replay().transno();
    request.executed =
        new Rpc.Executed(target.lastTransno, target.versions.getOrDefault(extent.file(), 0L));
    target.versions.put(extent.file(), target.lastTransno);
    target.journal.add(
        new StorageTarget.Uncommitted(
            new FileFact.BlockStored(
                request.op(), extent.file(), extent.block(), data.ownerFor(request.op()), vouched),
            target.lastTransno));
    if (extent.direct()) {
      commit();
    } else if (target.commitDue == Time.NEVER) {
      target.commitDue = layer.now() + INTERVAL;
      layer.wakeAt(target.commitDue);
    }
    new LockServer(layer, target).prolong(request);
    layer.awaitDisk(request, OpId.NONE);
    new LockServer(layer, target).stopExcluding(request);
  }

  void read(ServedRequest request) {
    Rpc.Extent extent = request.rpc.extent();
    request.stage = ServedRequest.Stage.DISK;
    target.journal.stream()
        .map(StorageTarget.Uncommitted::block)
        .filter(each -> each.file() == extent.file() && each.block() == extent.block())
        .reduce((older, newer) -> newer)
        .ifPresentOrElse(
            each -> layer.awaitDisk(request, each.owner()),
            () ->
                layer.note(
                    new FileFact.BlockRequested(
                        request.op(), extent.file(), extent.block(), request.number)));
  }

  void commit() {
    target.commitDue = Time.NEVER;
    if (target.committed < target.lastTransno) {
      target.journal.forEach(each -> layer.note(each.block()));
      target.journal.clear();
      target.versions.clear();
      target.committed = target.lastTransno;
      layer.note(new RpcFact.Committed(target.id, target.committed));
    }
  }
}
