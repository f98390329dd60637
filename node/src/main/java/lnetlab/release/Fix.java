package lnetlab.release;

/**
 * A behaviour that a scenario can switch. LNet and each driver have an enum of their own, whose
 * {@code toString} is the id. A candidate is one that no release has.
 */
public interface Fix extends Behaviour {}
