package lnetlab.scenario.spec;

import java.util.List;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Event;
import lnetlab.io.Brackets;
import lnetlab.io.Names;

/** One NID or several, spelt as in {@code 10.1.[0-1].[1-200]@o2ib1,10.1.9.9@o2ib1}. */
public record NidList(List<Nid> nids) {
  public static NidList of(Nid nid) {
    return new NidList(List.of(nid));
  }

  public static NidList parse(String text) {
    List<Nid> nids = Brackets.select(text, Event.MAX_NODES, word -> List.of(Nid.parse(word)));
    if (nids.isEmpty()) {
      throw new IllegalArgumentException(Names.quote(text) + " leaves no NID");
    }
    return new NidList(nids);
  }

  public static List<Nid> allOf(List<NidList> lists) {
    return lists.stream().flatMap(list -> list.nids.stream()).toList();
  }

  @Override
  public String toString() {
    return Brackets.fold(nids);
  }
}
