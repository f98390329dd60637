package lnetlab.engine.cluster.actor;

import akka.actor.typed.ActorSystem;
import akka.cluster.MemberStatus;
import akka.cluster.typed.Cluster;
import com.typesafe.config.Config;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import lnetlab.fabric.actor.FabricActor;
import lnetlab.fabric.actor.RoleSettings;
import lnetlab.fabric.actor.Systems;
import lnetlab.fabric.wire.Role;
import lnetlab.node.actor.NodeJvmActor;
import org.jspecify.annotations.Nullable;

/** Runs a fabric member or a node in this JVM. */
public final class Roles {
  private Roles() {}

  public static ActorSystem<?> start(RoleSettings role, Config settings) {
    return role.role() == Role.FABRIC
        ? Systems.start(Role.FABRIC, settings, role.patience(), FabricActor.create(role, false))
        : Systems.start(Role.NODE, settings, role.patience(), NodeJvmActor.create(role));
  }

  /** Returns only if the actor system ends by itself, which is a failure. */
  public static void serve(RoleSettings role, Config settings) {
    start(role, settings).getWhenTerminated().toCompletableFuture().join();
  }

  /**
   * Runs a fabric member that was started by hand or as a pod, and returns as {@link #serve} does.
   * With a discovery, it finds the other members by itself. It offers a test of whether it is up.
   */
  public static void serveMember(
      RoleSettings role,
      Network network,
      @Nullable PodDiscovery discovery,
      Consumer<BooleanSupplier> readiness) {
    Config settings = network.settings();
    ActorSystem<FabricActor.Command> system =
        Systems.start(
            Role.FABRIC,
            discovery == null ? settings : discovery.settings(network).withFallback(settings),
            role.patience(),
            FabricActor.create(role, discovery != null));
    Runtime.getRuntime().addShutdownHook(new Thread(() -> takeLeave(system), "take-leave"));
    if (discovery != null) {
      discovery.start(system, network);
    }
    readiness.accept(() -> Cluster.get(system).selfMember().status().equals(MemberStatus.up()));
    system.getWhenTerminated().toCompletableFuture().join();
  }

  /** The conductor answers with a halt, which ends this JVM before the pause is over. */
  private static void takeLeave(ActorSystem<FabricActor.Command> system) {
    system.tell(
        new FabricActor.Leave("its JVM was told to stop in mid-run, as when its pod is deleted"));
    LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(2));
  }
}
