package lnetlab.app.lnetctl;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import lnetlab.core.address.Errno;
import lnetlab.core.address.OpId;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.Shared;
import lnetlab.core.time.Action;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.BufferOwner;
import lnetlab.kernel.Health;
import lnetlab.kernel.Kernel;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.PingInfo;
import lnetlab.net.Body;
import lnetlab.net.Content;
import lnetlab.release.Change;
import lnetlab.rpc.RpcLayer;
import org.jspecify.annotations.Nullable;

/** Runs a node's commands when they fall due. None waits for another. */
public final class Commands implements BufferOwner, Shared {
  /** Starts the node's command at this index. */
  public record Due(int index) implements Action {}

  /** The buffer of the ping or discovery that the command at this index waits for. */
  public record Reply(int index) implements Buffer {
    @Override
    public OpId op() {
      return OpId.NONE;
    }

    @Override
    public int size() {
      return PingInfo.MOST_BYTES;
    }
  }

  /** Within an instant, commands come in their own order and before operations. */
  private static final int FIRST_PLACE = -(1 << 20);

  private final Kernel kernel;
  private final Lnet lnet;
  private final Map<Integer, Probe> probes = new TreeMap<>();
  private final Globals globals = new Globals();

  @NotHashed("it never changes in a search")
  private List<CommandPlan> plans = List.of();

  public Commands(Kernel kernel, Lnet lnet) {
    this.kernel = kernel;
    this.lnet = lnet;
  }

  /**
   * Schedules the commands that are new in this list. One that fell due before this boot is left
   * out.
   */
  public void plan(List<CommandPlan> all) {
    for (int index = plans.size(); index < all.size(); index++) {
      int at = all.get(index).at();
      if (kernel.timeOf(at) >= kernel.now() || all.get(index).atBoot()) {
        kernel.atFixedPlace(kernel.now(), at, FIRST_PLACE + index, new Due(index));
      }
    }
    plans = all;
  }

  public void onDue(Due due, Supplier<RpcLayer> files) {
    CommandPlan plan = plans.get(due.index());
    kernel.note(new CommandFact.CommandStarted(plan.number(), plan.line()));
    Request request = CommandLine.parse(plan.line());
    if (request instanceof Request.OfTargets targets && lnet.control().isConfigured()) {
      probes.put(due.index(), new Probe(targets));
      goOn(due.index());
    } else if (request instanceof Request.Connections asked) {
      new TableCommands(lnet, kernel).connections(asked, answer -> end(plan, answer));
    } else if (request instanceof Request.Import asked) {
      end(plan, importFile(asked, plan.input()));
    } else if (request instanceof Request.GetFileParam asked) {
      end(plan, new FileCommands(files.get()).answer(asked));
    } else {
      end(plan, runAtOnce(plan.line(), files));
    }
  }

  /** Whether {@link #runAtOnce} takes it. */
  public static boolean isImmediate(Request request) {
    return !(request instanceof Request.OfTargets
        || request instanceof Request.Connections
        || request instanceof Request.Import
        || request instanceof Request.GetFileParam);
  }

  public Answer runAtOnce(String line, Supplier<RpcLayer> files) {
    if (CommandLine.parse(line) instanceof Request.SetParam set && !set.files().isEmpty()) {
      files.get().set(set.files());
    }
    return answer(line);
  }

  private void end(CommandPlan plan, Answer answer) {
    kernel.note(new CommandFact.CommandEnded(plan.number(), answer));
  }

  private Answer answer(String line) {
    Request request = CommandLine.parse(line);
    if (request instanceof Request.Later later) {
      if (!lnet.has(later.since())) {
        return Answer.SILENT.exiting(later.exitWithout());
      }
      request = later.request();
    }
    Answer answer = ofModule(request);
    if (answer == null) {
      answer = lnet.control().isConfigured() ? ofRunning(request) : whileStopped(Words.split(line));
    }
    return lnet.has(Change.NETLINK_TOOLS) ? answer : answer.beforeNetlink();
  }

  /** Null for a request that needs LNet to be running. */
  private @Nullable Answer ofModule(Request request) {
    if (request instanceof Request.SetTunable set && set.tunable() != Tunable.ROUTING) {
      return globals.set(set, lnet);
    } else if (request instanceof Request.GlobalShow) {
      return globals.show(lnet);
    } else if (request instanceof Request.SetParam set) {
      if (set.word() != null || set.value() != null) {
        lnet.control().setFailLoc(set.word(), set.value());
      }
      return Answer.plain(set.echo());
    } else if (request instanceof Request.Configure configure) {
      lnet.control().configure(configure.all());
      return Answer.SILENT;
    } else if (request instanceof Request.Unconfigure) {
      lnet.control().unconfigure();
      return Answer.SILENT;
    }
    return request instanceof Request.GetParam get
        ? new TableCommands(lnet, kernel).answer(get)
        : null;
  }

  private static Answer whileStopped(List<String> words) {
    int down = Errno.ENETDOWN.status();
    if (words.get(0).equals("lctl")) {
      return Answer.plain(List.of(Errors.textOf(down))).exiting(1);
    }
    String verb =
        words.size() > 2 && words.get(2).matches("show|add|del|set") ? words.get(2) : "manage";
    return Answer.refused(verb, words.get(1), down, "Unspecific failure");
  }

  private Answer ofRunning(Request request) {
    if (request instanceof Request.OfNets nets) {
      return new NetCommands(lnet).answer(nets);
    } else if (request instanceof Request.OfPeers peers) {
      return new PeerCommands(lnet).answer(peers);
    } else if (request instanceof Request.OfRoutes routes) {
      return new RouteCommands(lnet).answer(routes);
    } else if (request instanceof Request.OfPolicies policies) {
      return new PolicyCommands(lnet).answer(policies);
    } else if (request instanceof Request.OfRules rules) {
      return new RuleCommands(lnet).answer(rules);
    } else if (request instanceof Request.OfCounts counts) {
      return new CountCommands(lnet).answer(counts);
    } else if (request instanceof Request.OfTables tables) {
      return new TableCommands(lnet, kernel).answer(tables);
    } else if (request instanceof Request.SetTunable set) {
      return globals.set(set, lnet);
    }
    return export((Request.Export) request);
  }

  private Answer export(Request.Export request) {
    boolean backup = request.backup();
    boolean netlink = lnet.has(Change.NETLINK_TOOLS);
    RouteCommands routes = new RouteCommands(lnet);
    Answer peers = new PeerCommands(lnet).export(backup);
    // Over Netlink, the tool prints the peers even when it is given a file, which then lacks them.
    Answer printed = netlink && request.file() != null ? peers : Answer.SILENT;
    Answer all =
        new NetCommands(lnet)
            .export(backup)
            .then(routes.export(backup))
            .then(netlink && request.file() == null ? peers : Answer.SILENT)
            .then(routes.routing(backup))
            .then(netlink ? Answer.SILENT : peers)
            .then(globals.show(lnet))
            .then(new PolicyCommands(lnet).show(Request.UNSET));
    if (request.file() == null) {
      return all;
    }
    kernel.durable().write(request.file(), all.document());
    return printed;
  }

  private Answer importFile(Request.Import request, Yaml.@Nullable Mapping input) {
    Body document =
        input != null ? input : kernel.durable().read(requireNonNull(request.file())).orElse(null);
    return document == null
        ? Answer.refusedClassic(
            request.verb(),
            "import",
            Errno.ENOENT.status(),
            "cannot open file: " + Errors.textOf(Errno.ENOENT.status()))
        : new ImportedLines(lnet, request.verb()).run((Yaml.Mapping) document, this::answer);
  }

  private void goOn(int index) {
    Probe probe = requireNonNull(probes.get(index));
    if (!probe.askNext(lnet, kernel.now(), new Reply(index))) {
      probes.remove(index);
      end(plans.get(index), probe.answer(lnet));
    }
  }

  @Override
  public Content read(Buffer buffer) {
    return Content.blank(buffer.size());
  }

  @Override
  public void write(Buffer buffer, Content content) {
    Probe probe = probes.get(((Reply) buffer).index());
    if (probe != null && content.detail() instanceof PingInfo info) {
      probe.onInfo(info);
    }
  }

  @Override
  public void ended(Buffer buffer, int status, Health health) {
    int index = ((Reply) buffer).index();
    requireNonNull(probes.get(index)).onEnded(lnet, status, health);
    goOn(index);
  }
}
