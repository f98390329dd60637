package lnetlab.engine.cluster.actor;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lnetlab.io.BadInput;
import lnetlab.io.Names;

/** A host and a port, as the command line spells them. Port 0 is any free one. */
public record HostPort(String host, int port) {
  private static final Pattern FORM =
      Pattern.compile("([A-Za-z0-9][A-Za-z0-9.-]*|\\[[0-9A-Fa-f:.]+])(?::(\\d{1,5}))?");
  private static final int LAST_PORT = 65_535;

  public static HostPort parse(String text) {
    // A pod learns its IPv6 address without the brackets.
    boolean bareIpv6 = !text.startsWith("[") && text.indexOf(':') != text.lastIndexOf(':');
    Matcher form = FORM.matcher(bareIpv6 ? "[" + text + "]" : text);
    int port = !form.matches() ? -1 : form.group(2) == null ? 0 : Integer.parseInt(form.group(2));
    if (port < 0 || port > LAST_PORT) {
      throw new IllegalArgumentException(
          Names.quote(text) + " is not HOST or HOST:PORT, as in 10.0.0.5:25520");
    }
    return new HostPort(form.group(1), port);
  }

  public InetAddress resolve() {
    try {
      return InetAddress.getByName(host);
    } catch (UnknownHostException unknown) {
      throw new BadInput("cannot listen on " + this + ": there is no such host");
    }
  }

  /**
   * Refuses an address that others could reach in the clear, unless the user has asked for that.
   */
  public void checkProtected(boolean tls, boolean insecure) {
    if (!tls && !insecure && !resolve().isLoopbackAddress()) {
      throw new BadInput(
          this + " is beyond loopback; add --tls DIR, or --insecure on a network that you trust");
    }
  }

  /** Fails early and in plain words where listening would. */
  public void checkFree() {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(resolve(), port));
    } catch (IOException failure) {
      throw cannotListen(failure);
    }
  }

  public BadInput cannotListen(IOException failure) {
    return new BadInput(
        "cannot listen on "
            + this
            + ": "
            + BadInput.reason(failure)
            + "; choose a free port, on an address of this host");
  }

  @Override
  public String toString() {
    return port == 0 ? host : host + ":" + port;
  }
}
