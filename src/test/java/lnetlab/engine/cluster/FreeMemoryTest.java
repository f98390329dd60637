package lnetlab.engine.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FreeMemoryTest {
  @TempDir Path root;

  @Test
  void aContainersPageCacheIsFreeAndItsProcessesAreNot() throws IOException {
    write("proc/meminfo", "MemFree: 1 kB\nMemAvailable: 100 kB\n");
    write("proc/self/cgroup", "0::/\n");
    write("sys/fs/cgroup/memory.max", "10000\n");
    write("sys/fs/cgroup/memory.current", "9900\n");
    write("sys/fs/cgroup/memory.stat", "anon 900\ninactive_file 6000\nactive_file 3000\n");
    assertThat(FreeMemory.under(root)).hasValue(9100);

    write("sys/fs/cgroup/memory.max", "max\n");
    assertThat(FreeMemory.under(root)).hasValue(102_400);
  }

  @Test
  void theLimitOfAGroupAboveCountsToo() throws IOException {
    write("proc/self/cgroup", "5:cpu,cpuacct:/\n4:memory:/job/step\n0::/\n");
    write("sys/fs/cgroup/memory/job/step/memory.limit_in_bytes", "9223372036854771712\n");
    write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "5000\n");
    write("sys/fs/cgroup/memory/job/memory.usage_in_bytes", "5000\n");
    write(
        "sys/fs/cgroup/memory/job/memory.stat",
        "active_file 1\ntotal_inactive_file 3000\ntotal_active_file 500\n");
    assertThat(FreeMemory.under(root)).hasValue(3500);
  }

  @Test
  void withoutProcThereIsNoFigure() {
    assertThat(FreeMemory.under(root)).isEmpty();
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.writeString(root.resolve(name), text);
  }
}
