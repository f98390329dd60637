package lnetlab.memory;

import lnetlab.core.address.OpId;
import lnetlab.kernel.Buffer;

/** The part of a process's region that one PUT or GET of a thread's transfer moves. */
public record UserBuffer(OpId op, int size, int thread, int part, boolean sink) implements Buffer {}
