package lnetlab.kernel;

import lnetlab.core.time.Action;

/**
 * Tells a node to take the steps of a {@link HostFault.Reboot} from the first to the last of these.
 */
public record RebootStep(int fault, Part first, Part last) implements Action {
  /** In their order. */
  public enum Part {
    PREPARE,
    UNMOUNT,
    STOP_LNET
  }

  public boolean has(Part part) {
    return first.compareTo(part) <= 0 && part.compareTo(last) <= 0;
  }
}
