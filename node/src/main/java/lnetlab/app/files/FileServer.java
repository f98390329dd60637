package lnetlab.app.files;

import lnetlab.app.workload.MatchBits;
import lnetlab.app.workload.Parts;
import lnetlab.app.workload.Payload;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.state.State;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.BufferOwner;
import lnetlab.kernel.Health;
import lnetlab.kernel.Kernel;
import lnetlab.kernel.Slots;
import lnetlab.lnd.Header;
import lnetlab.lnet.Destination;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.MatchEntry;
import lnetlab.net.Content;

/** Takes a request, GETs or PUTs the bulk, stores or loads the block, and replies. */
public final class FileServer implements BufferOwner, State {
  /** Takes a request. Its bulk and its reply use the same two NIDs. */
  public record RequestBuffer(OpId op, Nid client, Nid local) implements Buffer {
    @Override
    public int size() {
      return Rpc.SIZE;
    }
  }

  /** Holds a reply. */
  public record Message(OpId op, Rpc rpc) implements Buffer {
    @Override
    public int size() {
      return Rpc.SIZE;
    }
  }

  /** One message's part of the bulk of the request with this number. */
  public record Bulk(OpId op, int size, int request, int part) implements Buffer {}

  /**
   * A request being served, and whose data its bulk buffer holds.
   *
   * @param left how many messages of the bulk have not ended
   */
  private record Request(RequestBuffer came, Rpc rpc, BulkData data, int left, boolean failed) {
    Request with(BulkData newData, int nowLeft, boolean nowFailed) {
      return new Request(came, rpc, newData, nowLeft, failed || nowFailed);
    }

    OpId op() {
      return came.op();
    }

    Destination back(int portal) {
      return new Destination(came.client(), came.local(), portal, rpc.xid(), 0);
    }
  }

  public static final MatchEntry REQUEST_BUFFERS =
      MatchEntry.standing(Rpc.REQUEST_PORTAL, MatchBits.FILE_IO, MatchBits.WITHIN_RANGE);

  private final Kernel kernel;
  private final Payload payload;
  private final Lnet lnet;
  private final Slots<Request> requests = new Slots<>();

  public FileServer(Kernel kernel, Payload payload, Lnet lnet) {
    this.kernel = kernel;
    this.payload = payload;
    this.lnet = lnet;
  }

  public static boolean isRequest(Header header) {
    return header.portal() == Rpc.REQUEST_PORTAL
        && (header.matchBits() & ~MatchBits.WITHIN_RANGE) == MatchBits.FILE_IO;
  }

  @Override
  public Content read(Buffer buffer) {
    if (buffer instanceof Bulk bulk) {
      return payload.contentOf(
          requests.get(bulk.request()).data().parts().get(bulk.part()).owner(), bulk.size(), null);
    }
    return new Content(
        buffer.op(), Rpc.SIZE, null, buffer instanceof Message reply ? reply.rpc() : null);
  }

  @Override
  public void write(Buffer buffer, Content content) {
    if (buffer instanceof Bulk bulk) {
      Request request = requests.get(bulk.request());
      DirectIo.Pages pages = content.detail() instanceof DirectIo.Pages own ? own : null;
      BulkData data =
          request
              .data()
              .with(bulk.part(), payload.ownerOf(content), pages == null ? 0 : pages.sum());
      requests.put(
          bulk.request(), request.with(data, request.left(), pages != null && pages.isRefused()));
    } else if (buffer instanceof RequestBuffer came && content.detail() instanceof Rpc rpc) {
      serve(came, rpc);
    }
  }

  private void serve(RequestBuffer came, Rpc rpc) {
    OpId op = came.op();
    int number = requests.nextNumber();
    requests.add(
        new Request(came, rpc, BulkData.of(OpId.NONE, rpc.size()), Parts.count(rpc.size()), false));
    if (rpc.write()) {
      moveBulk(number);
    } else {
      kernel.note(new FileFact.BlockRequested(op, rpc.file(), rpc.block(), number));
    }
  }

  private void moveBulk(int number) {
    Request request = requests.get(number);
    int size = request.rpc().size();
    for (int part = 0; part < Parts.count(size); part++) {
      Destination client = Parts.destinationOf(part, request.back(Rpc.BULK_PORTAL));
      Bulk bulk = new Bulk(request.op(), Parts.sizeOf(part, size), number, part);
      if (request.rpc().write()) {
        lnet.get(client, bulk);
      } else {
        lnet.put(client, bulk, false);
      }
    }
  }

  public boolean isBusy() {
    return requests.size() > 0;
  }

  public void onAnswer(StoreAnswer answer) {
    Request request = requests.get(answer.request());
    Rpc rpc = request.rpc();
    if (rpc.write()) {
      reply(answer.request(), rpc.reply(0, 0));
    } else {
      requests.put(
          answer.request(),
          request.with(BulkData.of(answer.owner(), rpc.size()), request.left(), false));
      kernel.note(new FileFact.BlockLoaded(request.op(), answer.owner()));
      moveBulk(answer.request());
    }
  }

  @Override
  public void ended(Buffer buffer, int status, Health health) {
    if (!(buffer instanceof Bulk bulk)) {
      return;
    }
    Request before = requests.get(bulk.request());
    Request request = before.with(before.data(), before.left() - 1, status != 0);
    Rpc rpc = request.rpc();
    if (request.left() > 0) {
      requests.put(bulk.request(), request);
    } else if (request.failed()) {
      // A server stays silent about a failed bulk, and leaves it to the client's timeout.
      requests.remove(bulk.request());
    } else if (!rpc.write()) {
      reply(bulk.request(), rpc.reply(rpc.checksum() == 0 ? 0 : request.data().checksum(), 0));
    } else if (rpc.vouchesFor(request.data())) {
      kernel.note(
          new FileFact.BlockStored(
              request.op(),
              rpc.file(),
              rpc.block(),
              request.data().ownerFor(request.op()),
              bulk.request()));
    } else {
      kernel.note(
          new FileFact.ChecksumFailed(
              request.op(),
              request.came().client(),
              rpc.file(),
              rpc.block(),
              rpc.size(),
              rpc.checksum(),
              request.data().checksum()));
      reply(bulk.request(), rpc.reply(0, Errno.EAGAIN.status()));
    }
  }

  private void reply(int number, Rpc reply) {
    Request request = requests.get(number);
    requests.remove(number);
    lnet.put(request.back(Rpc.REPLY_PORTAL), new Message(request.op(), reply), false);
  }
}
