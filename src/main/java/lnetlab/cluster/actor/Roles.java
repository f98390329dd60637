package lnetlab.cluster.actor;

import akka.actor.typed.Behavior;
import com.typesafe.config.Config;
import lnetlab.fabric.actor.Attachment;
import lnetlab.fabric.actor.FabricActor;
import lnetlab.fabric.actor.Signal;
import lnetlab.fabric.actor.Systems;
import lnetlab.node.actor.NodeActor;
import lnetlab.wire.Role;

/** Runs a fabric member or a node in this JVM. */
public final class Roles {
  private Roles() {}

  /** Returns only if the actor system ends by itself, which is a failure. */
  public static void serve(Attachment attachment, Config settings) {
    Behavior<Signal> top =
        attachment.role() == Role.FABRIC
            ? FabricActor.create(attachment, false)
            : NodeActor.create(attachment);
    Systems.start(attachment.role(), settings, top)
        .getWhenTerminated()
        .toCompletableFuture()
        .join();
  }
}
