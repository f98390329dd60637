package lnetlab.engine.cluster;

import java.util.function.Consumer;

/** Starts nothing: the JVMs are pods or were started by hand, and come by themselves. */
public final class RemoteLauncher implements Launcher {
  @Override
  public void start(Participant participant, String conductor, Consumer<String> onDeath) {
    // A node's supervisor has the next JVM on the way as soon as the last one has ended.
  }

  @Override
  public void kill(Participant participant, Runnable askToHalt) {
    askToHalt.run();
  }

  @Override
  public String logOf(Participant participant) {
    return "the output of 'lnetlab role "
        + participant.role()
        + " "
        + participant.index()
        + "', or its pod's log";
  }

  @Override
  public boolean endsItsJvms() {
    return false;
  }

  @Override
  public void close() {}
}
