package lnetlab.app.lnetctl;

import org.jspecify.annotations.Nullable;

/**
 * A command that a node runs.
 *
 * @param number its place among the scenario's commands
 * @param at the named time at which it starts
 * @param atBoot whether it also starts at each later boot
 * @param input what {@code lnetctl import} is to read, if the scenario gives that
 */
public record CommandPlan(
    int number, int at, boolean atBoot, String line, Yaml.@Nullable Mapping input) {}
