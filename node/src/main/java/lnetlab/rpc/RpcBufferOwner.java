package lnetlab.rpc;

import static java.util.Objects.requireNonNull;

import java.util.function.BiConsumer;
import lnetlab.core.address.Errno;
import lnetlab.core.address.OpId;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.BufferOwner;
import lnetlab.kernel.Health;
import lnetlab.net.Content;

/** Hands what LNet does with each buffer to the request that it belongs to. */
record RpcBufferOwner(RpcLayer layer) implements BufferOwner {
  @Override
  public Content read(Buffer buffer) {
    if (buffer instanceof RpcBuffer.Pages pages) {
      return layer
          .payload()
          .contentOf(
              pages.op(),
              pages.size(),
              pages.stream() < 0
                  ? layer.direct().send(~pages.stream(), pages.op(), pages.part())
                  : null);
    } else if (buffer instanceof RpcBuffer.Bulk bulk) {
      return layer
          .payload()
          .contentOf(
              requireNonNull(layer.requests().get(bulk.request()).data)
                  .parts()
                  .get(bulk.part())
                  .owner(),
              bulk.size(),
              null);
    }
    return new Content(
        buffer.op(),
        Rpc.SIZE,
        null,
        buffer instanceof RpcBuffer.Request request
            ? request.rpc()
            : buffer instanceof RpcBuffer.Reply reply ? reply.reply() : null);
  }

  @Override
  public void write(Buffer buffer, Content content) {
    if (buffer instanceof RpcBuffer.Arrival came && content.detail() instanceof Rpc rpc) {
      onRequest(came, rpc);
    } else if (buffer instanceof RpcBuffer.ReplySink sink
        && content.detail() instanceof RpcReply reply) {
      if (sink.ofCallback()) {
        new LockServer(layer, requireNonNull(layer.mounted(sink.target())))
            .onAnswer(sink.xid(), reply.status());
      } else {
        onCall(sink.target(), sink.xid(), (calls, call) -> calls.onReply(call, reply));
      }
    } else if (buffer instanceof RpcBuffer.Pages pages) {
      onCall(
          pages.target(),
          pages.xid(),
          (calls, call) -> fill(call, pages, layer.payload().ownerOf(content)));
    } else if (buffer instanceof RpcBuffer.Bulk bulk
        && layer.requests().find(bulk.request()) != null) {
      ServedRequest request = layer.requests().get(bulk.request());
      new BulkMover(layer, layer.targetOf(request)).onData(request, bulk.part(), content);
    }
  }

  private void fill(ClientCall call, RpcBuffer.Pages pages, OpId owner) {
    if (call.data != null) {
      call.data = call.data.with(pages.part(), owner, 0);
    }
    if (pages.stream() < 0) {
      layer.direct().receive(~pages.stream(), pages.op(), pages.part(), owner);
    }
  }

  private void onRequest(RpcBuffer.Arrival came, Rpc rpc) {
    StorageTarget target = layer.mounted(rpc.target());
    OscImport own = layer.importOf(rpc.target());
    if (rpc.opcode() == Opcode.CALLBACK) {
      int status =
          own == null || !rpc.client().equals(layer.identity())
              ? Errno.ENOTCONN.status()
              : new WriteCache(layer, own).onCallback(rpc.extent().file())
                  ? 0
                  : Errno.EINVAL.status();
      layer.reply(came, rpc, rpc.replyBits(), RpcReply.of(status));
    } else if (target == null) {
      layer.reply(came, rpc, rpc.replyBits(), RpcReply.of(Errno.ENODEV.status()));
    } else {
      new TargetService(layer, target).onArrival(came, rpc);
    }
  }

  @Override
  public void served(Buffer buffer, int status) {
    if (buffer instanceof RpcBuffer.Pages pages) {
      onCall(
          pages.target(),
          pages.xid(),
          (calls, call) -> calls.onPagesServed(call, pages.part(), status));
    }
  }

  /** A reply that could not be sent is forgotten. */
  @Override
  public void ended(Buffer buffer, int status, Health health) {
    if (buffer instanceof RpcBuffer.Bulk bulk) {
      ServedRequest request = layer.requests().get(bulk.request());
      new BulkMover(layer, layer.targetOf(request)).onPartEnded(request, status);
    } else if (buffer instanceof RpcBuffer.Request sent && sent.rpc().opcode() != Opcode.CALLBACK) {
      onCall(sent.rpc().target(), sent.rpc().xid(), (calls, call) -> calls.onSent(call, status));
    } else if (buffer instanceof RpcBuffer.Request sent && status != 0) {
      new LockServer(layer, requireNonNull(layer.mounted(sent.rpc().target())))
          .onSendFailed(sent.rpc().xid());
    }
  }

  private void onCall(int target, long xid, BiConsumer<Calls, ClientCall> action) {
    OscImport own = requireNonNull(layer.importOf(target));
    ClientCall call = own.find(xid);
    if (call != null) {
      action.accept(new Calls(layer, own), call);
    }
  }
}
