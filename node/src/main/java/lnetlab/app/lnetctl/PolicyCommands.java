package lnetlab.app.lnetctl;

import java.util.List;
import java.util.stream.IntStream;
import lnetlab.core.address.Errno;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.NidPattern;
import lnetlab.lnet.Udsp;
import lnetlab.release.Change;
import org.jspecify.annotations.Nullable;

/** Answers {@code lnetctl udsp}. */
record PolicyCommands(Lnet lnet) {
  Answer answer(Request.OfPolicies request) {
    if (request instanceof Request.UdspShow show) {
      return show(show.index());
    }
    if (request instanceof Request.UdspAdd add) {
      lnet.control()
          .addPolicy(
              new Udsp(
                  add.source(),
                  add.destination(),
                  add.router(),
                  add.priority() == Request.UNSET ? Udsp.NO_PRIORITY : add.priority()),
              add.index());
    } else {
      int index = ((Request.UdspDel) request).index();
      if (index >= lnet.policies().all().size() && lnet.has(Change.DELETE_ALL_POLICIES)) {
        int status = Errno.ENOENT.status();
        return Answer.refusedClassic(
            "add", "udsp", status, "cannot del udsp: " + Errors.textOf(status));
      }
      lnet.control().deletePolicy(index);
    }
    return Answer.SILENT;
  }

  Answer show(int only) {
    List<Udsp> all = lnet.policies().all();
    return Answer.listing(
        Layout.CLASSIC,
        "udsp",
        IntStream.range(0, all.size())
            .filter(index -> only == Request.UNSET || index == only)
            .mapToObj(index -> describe(index, all.get(index)))
            .toList());
  }

  private static Keys describe(int index, Udsp policy) {
    Keys keys = new Keys().put("idx", index);
    putPattern("src", policy.source(), keys);
    putPattern("dst", policy.destination(), keys);
    putPattern("rte", policy.router(), keys);
    return policy.priority() == Udsp.NO_PRIORITY
        ? keys
        : keys.put("action", new Keys().put("priority", policy.priority()));
  }

  private static void putPattern(String key, @Nullable NidPattern pattern, Keys keys) {
    if (pattern != null) {
      keys.put(key, pattern.toString().replaceAll("(?<=\\.)\\*|\\*(?=\\.)", "[0-255]"));
    }
  }
}
