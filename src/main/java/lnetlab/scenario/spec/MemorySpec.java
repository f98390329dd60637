package lnetlab.scenario.spec;

import lnetlab.memory.MemorySettings;
import org.jspecify.annotations.Nullable;

/** {@code memory}: how a host's kernel and device treat pages. */
public record MemorySpec(
    @Key(as = Scalar.LINUX, help = "Sets the others as that Linux has them.")
        @Nullable Linux kernel,
    MemorySettings.@Nullable Fork fork,
    MemorySettings.@Nullable Dma dma,
    MemorySettings.@Nullable Mapping mapping,
    MemorySettings.@Nullable Cow cow,
    MemorySettings.@Nullable Cache cache) {}
