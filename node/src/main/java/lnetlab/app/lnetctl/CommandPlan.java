package lnetlab.app.lnetctl;

/**
 * A command that a node runs.
 *
 * @param number its place among the scenario's commands
 * @param at the named time at which it starts
 */
public record CommandPlan(int number, int at, String line) {}
