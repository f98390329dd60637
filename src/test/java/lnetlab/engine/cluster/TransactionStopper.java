package lnetlab.engine.cluster;

import akka.actor.AbstractExtensionId;
import akka.actor.ActorSelection;
import akka.actor.ExtendedActorSystem;
import akka.actor.Extension;
import akka.actor.ExtensionId;
import akka.actor.ExtensionIdProvider;
import akka.actor.PoisonPill;
import java.time.Duration;

/** An Akka extension that a test loads into a run's JVMs, where it stops transaction actors. */
public final class TransactionStopper extends AbstractExtensionId<TransactionStopper.Started>
    implements ExtensionIdProvider {
  /** The extension itself has nothing to do. */
  public static final class Started implements Extension {}

  @Override
  public ExtensionId<Started> lookup() {
    return this;
  }

  @Override
  public Started createExtension(ExtendedActorSystem system) {
    ActorSelection transactions = system.actorSelection("/user/node/endpoint-*/transaction-*");
    Duration often = Duration.ofMillis(50);
    system
        .scheduler()
        .scheduleWithFixedDelay(
            often,
            often,
            () -> transactions.tell(PoisonPill.getInstance(), null),
            system.dispatcher());
    return new Started();
  }
}
