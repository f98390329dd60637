package lnetlab.memory;

import lnetlab.kernel.Buffer;
import lnetlab.packet.OpId;

/** A process's region, as a thread hands it to a PUT or a GET. */
public record UserBuffer(OpId op, int size, int thread, int process, int region, boolean sink)
    implements Buffer {}
