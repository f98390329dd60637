package lnetlab.rpc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import lnetlab.app.workload.Parts;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Draw;

/** What each message of a request's bulk holds. */
record BulkData(List<Part> parts) {
  /**
   * One message's data.
   *
   * @param sum of its pages, if it comes from a process's, and otherwise 0
   */
  record Part(OpId owner, long sum) {}

  static BulkData of(OpId owner, int size) {
    return new BulkData(List.copyOf(Collections.nCopies(Parts.count(size), new Part(owner, 0))));
  }

  BulkData with(int part, OpId owner, long sum) {
    List<Part> changed = new ArrayList<>(parts);
    changed.set(part, new Part(owner, sum));
    return new BulkData(List.copyOf(changed));
  }

  List<OpId> owners() {
    return parts.stream().map(Part::owner).distinct().toList();
  }

  /** A block is only as right as its worst part. */
  OpId ownerFor(OpId writer) {
    return owners().stream().filter(owner -> !owner.equals(writer)).findFirst().orElse(writer);
  }

  /** It is never 0, which stands for no checksum. */
  long checksum() {
    long sum = 0;
    for (Part part : parts) {
      sum = Draw.mix(Draw.mix(sum ^ part.owner().bits()) + part.sum());
    }
    return sum | 1;
  }
}
