package lnetlab.app.files;

import lnetlab.core.state.Constant;
import lnetlab.core.time.Time;

/**
 * How clients do file I/O.
 *
 * @param timeout how long a client waits for a reply before it resends
 * @param resends how often it resends before it gives up
 */
public record FileSettings(boolean checksums, long timeout, int resends) implements Constant {
  public static final FileSettings DEFAULT = new FileSettings(false, 100 * Time.SECOND, 10);
}
