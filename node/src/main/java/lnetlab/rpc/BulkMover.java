package lnetlab.rpc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import lnetlab.app.workload.MatchBits;
import lnetlab.app.workload.Parts;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.OpId;
import lnetlab.core.time.Time;
import lnetlab.lnet.Destination;
import lnetlab.net.Content;
import org.jspecify.annotations.Nullable;

/**
 * Moves a request's bulk. A server that gives one up sends no reply, and leaves it to the client's
 * deadline.
 */
record BulkMover(RpcLayer layer, StorageTarget target) {
  /** A read sends the data of {@code owner}. */
  void begin(ServedRequest request, OpId owner) {
    Rpc rpc = request.rpc;
    int size = rpc.extent().size();
    request.stage = ServedRequest.Stage.BULK;
    request.data = BulkData.of(owner, size);
    request.partsLeft = Parts.count(size);
    request.bulkBegan = layer.now();
    request.bulkCheck = layer.now() + layer.settings().span(FileParameter.BULK_TIMEOUT);
    layer.wakeAt(request.bulkCheck);
    if (reasonToStop(request) != null) {
      checkSoon(request);
    }
    for (int part = 0; part < Parts.count(size); part++) {
      Destination client =
          Parts.destinationOf(
              part, request.came.back(StreamPlan.Addressing.BULK_PORTAL, rpc.bulkBits()));
      RpcBuffer.Bulk bulk =
          new RpcBuffer.Bulk(request.op(), Parts.sizeOf(part, size), request.number, part);
      if (rpc.opcode() == Opcode.WRITE) {
        layer.lnet().get(client, bulk);
      } else {
        layer.lnet().put(client, bulk, true);
      }
    }
  }

  /** The thread looks once a second whether its client has reconnected or has been evicted. */
  void checkSoon(ServedRequest request) {
    if (request.bulkCheck != Time.NEVER) {
      long waited = layer.now() - request.bulkBegan;
      request.bulkCheck =
          Math.min(request.bulkCheck, layer.now() + Time.SECOND - waited % Time.SECOND);
      layer.wakeAt(request.bulkCheck);
    }
  }

  private RpcFact.@Nullable BulkEnd reasonToStop(ServedRequest request) {
    ClientExport export = target.exportOf(request);
    return export == null
        ? RpcFact.BulkEnd.EVICTION
        : export.connection > request.rpc.connection() ? RpcFact.BulkEnd.RECONNECT : null;
  }

  /** The request stays until LNet has let go of its buffers. */
  void giveUp(ServedRequest request) {
    fail(request, requireNonNullElse(reasonToStop(request), RpcFact.BulkEnd.TIMEOUT));
    layer
        .lnet()
        .control()
        .withdraw(
            buffer -> buffer instanceof RpcBuffer.Bulk bulk && bulk.request() == request.number);
  }

  private void fail(ServedRequest request, RpcFact.BulkEnd why) {
    request.bulkCheck = Time.NEVER;
    if (!request.failed) {
      request.failed = true;
      Rpc rpc = request.rpc;
      layer.note(
          new RpcFact.BulkFailed(
              target.id,
              request.op(),
              rpc.opcode(),
              rpc.xid() & MatchBits.WITHIN_RANGE,
              rpc.client(),
              request.came.peer(),
              why,
              (int) ((layer.now() - request.bulkBegan) / Time.SECOND)));
    }
  }

  void onData(ServedRequest request, int part, Content content) {
    DirectIo.Pages pages = content.detail() instanceof DirectIo.Pages own ? own : null;
    request.data =
        requireNonNull(request.data)
            .with(part, layer.payload().ownerOf(content), pages == null ? 0 : pages.sum());
    if (pages != null && pages.isRefused()) {
      fail(request, RpcFact.BulkEnd.NETWORK_ERROR);
    }
  }

  void onPartEnded(ServedRequest request, int status) {
    request.partsLeft--;
    RpcFact.BulkEnd why =
        status != 0
            ? RpcFact.BulkEnd.NETWORK_ERROR
            : request.partsLeft == 0 ? reasonToStop(request) : null;
    if (why != null) {
      fail(request, why);
    }
    if (request.partsLeft > 0) {
      return;
    }
    request.bulkCheck = Time.NEVER;
    TargetService service = new TargetService(layer, target);
    if (request.failed) {
      service.forget(request);
    } else if (request.rpc.opcode() == Opcode.READ) {
      service.reply(request, 0);
    } else {
      request.stage = ServedRequest.Stage.DISK;
      layer.pass(RpcPreemptPoint.STORE, request, () -> new Commits(layer, target).write(request));
    }
  }
}
