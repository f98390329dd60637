package lnetlab.engine.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;

/**
 * How much memory new processes can have on Linux. The page cache counts as free, since the kernel
 * gives it up on demand. Java's own figure counts it as used.
 */
final class FreeMemory {
  /** The names in one version of control groups. */
  private enum Cgroups {
    V1("[^:]*\\bmemory\\b[^:]*", "memory", "limit_in_bytes", "usage_in_bytes", "total_"),
    V2("", "", "max", "current", "");

    private final String controllers;
    private final String mount;
    private final String limit;
    private final String usage;
    private final String statPrefix;

    Cgroups(String controllers, String mount, String limit, String usage, String statPrefix) {
      this.controllers = controllers;
      this.mount = mount;
      this.limit = limit;
      this.usage = usage;
      this.statPrefix = statPrefix;
    }

    /** The room in this process's group and in each above it, since any of them may be full. */
    LongStream rooms(Path root) {
      Path top = root.resolve("sys/fs/cgroup").resolve(mount);
      LongStream.Builder rooms = LongStream.builder();
      for (String line : linesOf(root.resolve("proc/self/cgroup"))) {
        if (line.matches("\\d+:" + controllers + ":/.*")) {
          for (Path group = top.resolve(line.substring(line.indexOf('/') + 1));
              group != null && group.startsWith(top);
              group = group.getParent()) {
            roomIn(group).forEach(rooms);
          }
        }
      }
      return rooms.build();
    }

    private LongStream roomIn(Path group) {
      Path stat = group.resolve("memory.stat");
      long used =
          number(group.resolve("memory." + usage), "").orElse(0)
              - number(stat, statPrefix + "active_file ").orElse(0)
              - number(stat, statPrefix + "inactive_file ").orElse(0);
      return number(group.resolve("memory." + limit), "").stream()
          .map(most -> Math.max(0, most - Math.max(0, used)));
    }
  }

  private FreeMemory() {}

  /** In bytes, from the {@code proc} and {@code sys} under a root. Empty where there are none. */
  static OptionalLong under(Path root) {
    return LongStream.concat(
            number(root.resolve("proc/meminfo"), "MemAvailable:").stream().map(kib -> kib << 10),
            LongStream.concat(Cgroups.V1.rooms(root), Cgroups.V2.rooms(root)))
        .min();
  }

  private static OptionalLong number(Path file, String label) {
    return linesOf(file).stream()
        .filter(line -> line.startsWith(label))
        .map(line -> line.replaceAll("\\D", ""))
        .filter(digits -> !digits.isEmpty())
        .mapToLong(Long::parseLong)
        .findFirst();
  }

  private static List<String> linesOf(Path file) {
    try {
      return Files.readAllLines(file);
    } catch (IOException absent) {
      return List.of();
    }
  }
}
