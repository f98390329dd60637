package lnetlab.lnet;

import lnetlab.kernel.Health;

/** Decides who is to blame for the way a message ended, and whether it is sent again. */
record HealthCheck(Lnet lnet) {
  void onReceived(Message message, int status, Health health) {
    noteIfLate(message);
    if (counts(message, status, health)) {
      judge(message, health);
    }
  }

  boolean wantsResend(Message message, int status, Health health) {
    noteIfLate(message);
    if (!counts(message, status, health)) {
      return false;
    }
    judge(message, health);
    if (health == Health.OK && message.resends > 0) {
      lnet.statistics().count(Statistics.Counter.SUCCESSFUL_RESENDS);
    }
    boolean anotherWay =
        switch (health) {
          case LOCAL_INTERRUPT, LOCAL_DROPPED, LOCAL_ABORTED, LOCAL_NO_ROUTE, LOCAL_TIMEOUT ->
              lnet.interfaces().size() > 1;
          case REMOTE_DROPPED -> message.hop().peer.nis.size() > 1;
          case OK, LOCAL_ERROR, REMOTE_ERROR, REMOTE_TIMEOUT, NETWORK_TIMEOUT -> false;
        };
    if (!anotherWay || message.origin == Message.Origin.RECOVERY || message.refused) {
      return false;
    }
    int allowed = lnet.settings().get(Parameter.LNET_RETRY_COUNT);
    if (message.resends >= allowed && allowed > 0) {
      lnet.statistics().count(Statistics.Counter.FAILED_RESENDS);
    }
    return message.resends < allowed;
  }

  private void noteIfLate(Message message) {
    if (lnet.now() > message.deadline) {
      lnet.note(new LnetFact.Late(lnet.now() - message.deadline));
    }
  }

  /** An error that blames nobody does not count, and neither does one that comes too late. */
  private boolean counts(Message message, int status, Health health) {
    return lnet.features().health()
        && (status == 0) == (health == Health.OK)
        && (status == 0 || lnet.now() <= message.deadline);
  }

  private void judge(Message message, Health health) {
    LocalNi ni = lnet.ni(message.ni);
    PeerNi hop = message.hop();
    Recovery recovery = lnet.recovery();
    if (health == Health.OK) {
      recovery.reward(ni);
      if (message.wasReceived()) {
        recovery.onGoodReceive(ni, hop);
      }
      return;
    }
    boolean remote =
        health == Health.REMOTE_DROPPED
            || health == Health.REMOTE_ERROR
            || health == Health.REMOTE_TIMEOUT;
    boolean both = health == Health.NETWORK_TIMEOUT;
    lnet.statistics().count(health);
    (remote || both ? hop.tally() : ni.tally()).count(health);
    boolean strict =
        lnet.has(
            LnetFix.STATUS_FOLLOWS_HEALTH,
            message.origin == Message.Origin.RECOVERY
                || (!remote && lnet.interfaces().size() <= 1));
    if (!strict && message.origin == Message.Origin.RECOVERY) {
      return;
    }
    if ((remote || both) && !isSpared(hop)) {
      recovery.penalise(hop);
    }
    if (!remote && (strict || lnet.interfaces().size() > 1)) {
      recovery.penalise(ni);
    }
  }

  /**
   * Health is for choosing, so a peer with one interface is spared unless routing depends on it.
   */
  private boolean isSpared(PeerNi hop) {
    if (lnet.interfaceOf(hop.nid()) != null) {
      return true;
    }
    return hop.peer.nis.size() <= 1
        && !hop.peer.isGateway()
        && !(lnet.isRouter() && lnet.has(LnetFix.NOTIFY_SETS_STATUS, true));
  }
}
