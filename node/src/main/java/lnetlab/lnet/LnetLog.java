package lnetlab.lnet;

import java.util.Locale;
import lnetlab.core.address.Directory;
import lnetlab.lnd.DriverLog;
import lnetlab.lnd.Header;

/** Spells LNet's facts as the real code logs them. */
public final class LnetLog {
  private LnetLog() {}

  public static void add(LnetFact fact, Directory directory, DriverLog.Lines out) {
    if (fact instanceof LnetFact.Unmatched unmatched) {
      Header header = unmatched.header();
      out.add(
          DriverLog.Level.ERROR,
          "lib-move.c",
          "lnet_parse_" + header.type().name().toLowerCase(Locale.ROOT),
          "Dropping "
              + header.type()
              + " from 12345-"
              + directory.nidOf(unmatched.from())
              + " portal "
              + header.portal()
              + " match "
              + Long.toUnsignedString(header.matchBits())
              + " offset 0 length "
              + header.size());
    }
  }
}
