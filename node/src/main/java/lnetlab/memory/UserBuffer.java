package lnetlab.memory;

import lnetlab.core.address.OpId;
import lnetlab.kernel.Buffer;

/** A process's region, as a thread hands it to a PUT or a GET. */
public record UserBuffer(OpId op, int size, int thread, int process, int region, boolean sink)
    implements Buffer {}
