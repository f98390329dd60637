package lnetlab.app.files;

import lnetlab.app.workload.MatchBits;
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

  /** The bulk buffer of the request with this number. */
  public record Bulk(OpId op, int size, int request) implements Buffer {}

  /** A request being served, and whose data its bulk buffer holds. */
  private record Request(RequestBuffer came, Rpc rpc, OpId data) {
    OpId op() {
      return came.op();
    }

    Destination back(int portal) {
      return new Destination(came.client(), came.local(), portal, rpc.xid(), 0);
    }
  }

  private final Kernel kernel;
  private final Payload payload;
  private final Lnet lnet;
  private final Slots<Request> requests = new Slots<>();

  public FileServer(Kernel kernel, Payload payload, Lnet lnet) {
    this.kernel = kernel;
    this.payload = payload;
    this.lnet = lnet;
  }

  public static MatchEntry requestBuffers() {
    return MatchEntry.standing(Rpc.REQUEST_PORTAL, MatchBits.FILE_IO, MatchBits.WITHIN_RANGE);
  }

  public static boolean isRequest(Header header) {
    return header.portal() == Rpc.REQUEST_PORTAL
        && (header.matchBits() & ~MatchBits.WITHIN_RANGE) == MatchBits.FILE_IO;
  }

  @Override
  public Content read(Buffer buffer) {
    if (buffer instanceof Bulk bulk) {
      return payload.contentOf(requests.get(bulk.request()).data(), bulk.size(), null);
    }
    return new Content(
        buffer.op(), Rpc.SIZE, null, buffer instanceof Message reply ? reply.rpc() : null);
  }

  @Override
  public void write(Buffer buffer, Content content) {
    if (buffer instanceof Bulk bulk) {
      fill(bulk.request(), payload.ownerOf(content));
    } else if (buffer instanceof RequestBuffer came && content.detail() instanceof Rpc rpc) {
      serve(came, rpc);
    }
  }

  private void serve(RequestBuffer came, Rpc rpc) {
    OpId op = came.op();
    int number = requests.nextNumber();
    requests.add(new Request(came, rpc, OpId.NONE));
    if (rpc.write()) {
      lnet.get(requests.get(number).back(Rpc.BULK_PORTAL), new Bulk(op, rpc.size(), number));
    } else {
      kernel.note(new FileFact.BlockRequested(op, rpc.file(), rpc.block(), number));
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
      fill(answer.request(), answer.owner());
      kernel.note(new FileFact.BlockLoaded(request.op(), answer.owner()));
      lnet.put(
          request.back(Rpc.BULK_PORTAL),
          new Bulk(request.op(), rpc.size(), answer.request()),
          false);
    }
  }

  @Override
  public void ended(Buffer buffer, int status, Health health) {
    if (!(buffer instanceof Bulk bulk)) {
      return;
    }
    Request request = requests.get(bulk.request());
    Rpc rpc = request.rpc();
    if (status != 0) {
      // A server stays silent about a failed bulk, and leaves it to the client's timeout.
      requests.remove(bulk.request());
    } else if (!rpc.write()) {
      reply(bulk.request(), rpc.reply(rpc.checksum() == 0 ? 0 : Rpc.checksumOf(request.data()), 0));
    } else if (rpc.vouchesFor(request.data())) {
      kernel.note(
          new FileFact.BlockStored(
              request.op(), rpc.file(), rpc.block(), request.data(), bulk.request()));
    } else {
      reply(bulk.request(), rpc.reply(0, Errno.EAGAIN.status()));
    }
  }

  private void fill(int number, OpId data) {
    Request request = requests.get(number);
    requests.put(number, new Request(request.came(), request.rpc(), data));
  }

  private void reply(int number, Rpc reply) {
    Request request = requests.get(number);
    requests.remove(number);
    lnet.put(request.back(Rpc.REPLY_PORTAL), new Message(request.op(), reply), false);
  }
}
